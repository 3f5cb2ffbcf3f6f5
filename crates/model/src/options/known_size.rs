use super::item::Item;
use crate::size::RingSize;
use serde_json::Value as Json;

const PLAUSIBLE_MM: std::ops::RangeInclusive<f64> = 0.1..=1e4;

/// One true size of a piece in millimetres, from which its scale follows: `WHAT=SIZE`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum KnownSize {
    /// The inner diameter of a ring or a bangle.
    Bore(f64),
    /// The length of the largest stone.
    Centre(f64),
    /// The greatest of the piece's width, height and depth, or the length around a closed bracelet or necklace.
    Length(f64),
}

impl Item for KnownSize {
    fn parse(text: &str) -> Result<Self, String> {
        let lower = text.to_lowercase().replace(' ', "");
        let known = lower.split_once('=').and_then(|(what, size)| {
            let mm = size.trim_end_matches("mm").parse().ok().filter(|mm| PLAUSIBLE_MM.contains(mm));
            match what {
                // A bare 7 is a US size as likely as not.
                "bore" => mm.filter(|_| size.ends_with("mm")).or_else(|| RingSize::diameter_of(size)).map(Self::Bore),
                "centre" | "center" => mm.map(Self::Centre),
                "length" => mm.map(Self::Length),
                _ => None,
            }
        });
        known.ok_or_else(|| {
            format!("`{text}` is not a size such as bore=US7, bore=UKN, bore=ISO54, bore=17.3mm, centre=6.5mm or length=42mm")
        })
    }

    fn to_json(&self) -> Json {
        match self {
            Self::Bore(mm) => format!("bore={mm}mm"),
            Self::Centre(mm) => format!("centre={mm}mm"),
            Self::Length(mm) => format!("length={mm}mm"),
        }
        .into()
    }
}

#[test]
fn a_size_is_read_as_a_jeweller_writes_it_and_saved_whole() {
    for (text, mm) in
        [("US 7", 17.32), ("us7½", 17.73), ("UK N½", 17.31), ("UKZ+2", 22.68), ("ISO54", 17.19), ("17.3 mm", 17.3)]
    {
        let known = KnownSize::parse(&format!("Bore={text}")).unwrap();
        assert!(matches!(known, KnownSize::Bore(own) if (own - mm).abs() < 0.01), "{text}: {known:?}");
        assert_eq!(KnownSize::from_json(&known.to_json()), Ok(known));
    }
    let refused = ["bore=7", "bore=US70", "bore=UK", "bore=UKé", "centre=0", "length=NaN", "width=3mm", "7"];
    assert!(refused.iter().all(|text| KnownSize::parse(text).is_err()));
}
