//! Names as people type them: `Yellow Gold`, `yellow_gold` and `YELLOW-GOLD` are all `yellow-gold`.

/// A name's canonical form: lower case, with one hyphen between words.
pub fn canonical(typed: &str) -> String {
    let words = typed.split(|letter: char| letter.is_whitespace() || "-_".contains(letter));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-").to_lowercase()
}

pub fn is_same(name: &str, typed: &str) -> bool {
    name.eq_ignore_ascii_case(typed) || canonical(name) == canonical(typed)
}

/// The canonical form of a metal's name from a hallmark or a shop: `18K`, `14 ct White Gold`,
/// `Gold`, `Sterling Silver`.
pub(crate) fn canonical_metal(typed: &str) -> String {
    const HALLMARKS: [(&str, &str); 8] = [
        ("375", "9k"),
        ("417", "10k"),
        ("585", "14k"),
        ("750", "18k"),
        ("916", "22k"),
        ("925", "sterling-silver"),
        ("pt950", "platinum"),
        ("pt900", "platinum"),
    ];
    const LETTERS: [(&str, &str); 3] = [("kw", "k-white"), ("ky", "k-yellow"), ("kr", "k-rose")];
    let spelled_out = |word: &str| {
        let hallmark = HALLMARKS.iter().find(|mark| mark.0 == word).map(|mark| mark.1.into());
        let lettered = || LETTERS.iter().find_map(|(end, full)| Some(format!("{}{full}", word.strip_suffix(end)?)));
        hallmark.or_else(lettered).unwrap_or_else(|| word.into())
    };
    let mut words: Vec<String> = canonical(typed)
        .split('-')
        .map(spelled_out)
        .collect::<Vec<_>>()
        .join("-")
        .split('-')
        .map(String::from)
        .collect();
    words.dedup();
    let name = words.join("-");
    // The fineness may come last, as in `White Gold 14K`.
    let name = match name.find(|letter: char| letter.is_ascii_digit()) {
        Some(start) if name[..start].ends_with('-') => format!("{}-{}", &name[start..], &name[..start - 1]),
        _ => name,
    };
    let (fineness, rest) = name.split_at(name.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(name.len()));
    let mut words: Vec<&str> = rest.split('-').filter(|word| !["", "sterling"].contains(word)).collect();
    let has_carats =
        !fineness.is_empty() && words.first().is_some_and(|word| ["k", "kt", "ct", "karat", "carat"].contains(word));
    words.drain(..usize::from(has_carats));
    let colour = match words[..] {
        [] | ["gold"] if has_carats || words.len() == 1 => "yellow",
        [colour] | [colour, "gold"] if has_carats => colour,
        _ => return if fineness.is_empty() { words.join("-") } else { name },
    };
    if has_carats { format!("{fineness}k-{colour}-gold") } else { format!("{fineness}{colour}-gold") }
}

#[cfg(test)]
mod tests {
    use crate::{
        Gem, Metal,
        options::{Grade, Item},
    };

    #[test]
    fn a_name_is_taken_as_people_type_it() {
        let metals = [
            ("Yellow Gold", "yellow-gold"),
            (" gold ", "yellow-gold"),
            ("18K", "18k-yellow-gold"),
            ("18K White Gold", "18k-white-gold"),
            ("White Gold 14K", "14k-white-gold"),
            ("9 ct rose", "9k-rose-gold"),
            ("14kt_gold", "14k-yellow-gold"),
            ("Sterling Silver", "silver"),
            ("14KW", "14k-white-gold"),
            ("750", "18k-yellow-gold"),
            ("585 rose gold", "14k-rose-gold"),
            ("925 silver", "silver"),
            ("Pt950", "platinum"),
        ];
        for (typed, name) in metals {
            assert_eq!(Metal::named(typed).map(|metal| metal.name()), Some(name), "{typed}");
        }
        assert!(Metal::all().all(|metal| Metal::named(metal.name()) == Some(metal)));
        assert!(["", "18", "17k", "18 gold", "18k platinum", "k"].iter().all(|typed| Metal::named(typed).is_none()));
        assert_eq!(Gem::named(" Pink  Sapphire").and_then(|gem| gem.name()), Some("pink-sapphire"));
        assert_eq!(Gem::named("Blue Sapphire"), Gem::named("sapphire"));
        assert_eq!(Grade::parse("Very Good"), Ok(Grade::VeryGood));
    }
}
