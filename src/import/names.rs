//! What the names in a file say about a part.

use crate::scene::{GEMS, Gem, Metal};

#[rustfmt::skip]
const STONE_WORDS: &[&str] = &[
    "gem", "gemstone", "stone", "brilliant", "cabochon", "crystal", "glass", "rhinestone", "melee", "dia", "peridot",
    "tourmaline", "gemme", "gemma", "gema", "pierre", "piedra", "pietra", "pedra", "stein", "edelstein", "камень",
    "宝石", "보석",
];
const METAL_WORDS: &[&str] =
    &["metal", "gold", "silver", "platinum", "steel", "titanium", "brass", "oro", "silber", "металл", "золото", "金属"];
/// These win over a stone's name: a "diamond prong" is a prong.
const SETTING_WORDS: &[&str] =
    &["prong", "claw", "shank", "setting", "bezel", "chaton", "collet", "basket", "mount", "holder", "cutter", "pearl"];
/// These only cancel a stone's name: a "diamond ring" may be either.
const JEWEL_WORDS: &[&str] = &["ring", "band", "earring", "pendant", "necklace", "bracelet"];
#[rustfmt::skip]
const GEM_ALIASES: &[(&str, &str)] = &[
    ("diamant", "diamond"), ("diamante", "diamond"), ("бриллиант", "diamond"), ("алмаз", "diamond"),
    ("钻石", "diamond"), ("ダイヤ", "diamond"), ("zirconia", "cubic-zirconia"), ("cz", "cubic-zirconia"),
    ("rubies", "ruby"), ("rubis", "ruby"), ("rubin", "ruby"), ("saphir", "sapphire"), ("zafiro", "sapphire"),
    ("smaragd", "emerald"), ("esmeralda", "emerald"), ("almandine", "garnet"),
];

/// Gems that light does not pass through cleanly, and their linear colours. They are drawn as polished props.
#[rustfmt::skip]
const OPAQUE_GEMS: &[(&str, [f32; 3])] = &[
    ("pearl", [0.85, 0.8, 0.74]), ("opal", [0.72, 0.8, 0.82]), ("moonstone", [0.7, 0.75, 0.85]),
    ("onyx", [0.01, 0.01, 0.01]), ("turquoise", [0.06, 0.55, 0.55]), ("jade", [0.08, 0.38, 0.14]),
    ("lapis", [0.02, 0.05, 0.35]), ("malachite", [0.01, 0.25, 0.1]), ("coral", [0.75, 0.1, 0.06]),
    ("amber", [0.7, 0.25, 0.02]),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Says {
    Stone,
    Metal,
}

/// A name as lower-case words, split at punctuation, digits and inner capitals.
pub(super) struct Words(Vec<String>);

impl Words {
    pub fn of(name: &str) -> Self {
        let mut spaced = String::new();
        let mut after_lower_case = false;
        for letter in name.chars() {
            if after_lower_case && letter.is_uppercase() {
                spaced.push(' ');
            }
            after_lower_case = letter.is_lowercase();
            spaced.push(if letter.is_alphabetic() { letter } else { ' ' });
        }
        Self(spaced.split_whitespace().map(str::to_lowercase).collect())
    }

    /// Long words may be run together with others, and so may those of scripts without spaces.
    fn has(&self, wanted: &str) -> bool {
        let joins = wanted.len() >= 7 && wanted.is_ascii() || wanted.starts_with(|c| c >= '\u{3000}');
        let is = |word: &String| word.strip_prefix(wanted).is_some_and(|rest| matches!(rest, "" | "s"));
        self.0.iter().any(|word| is(word) || joins && word.contains(wanted))
    }

    fn has_any(&self, wanted: &[&str]) -> bool {
        wanted.iter().any(|word| self.has(word))
    }

    pub fn says(&self) -> Option<Says> {
        let stone = self.has_any(STONE_WORDS) || self.gem().is_some();
        match (stone, self.has_any(METAL_WORDS) || self.metal().is_some()) {
            _ if self.has_any(SETTING_WORDS) => Some(Says::Metal),
            (true, false) if !self.has_any(JEWEL_WORDS) => Some(Says::Stone),
            (false, true) => Some(Says::Metal),
            _ => None,
        }
    }

    pub fn gem(&self) -> Option<&'static Gem> {
        // "Emerald" is also a cut, so any other gem in the name wins.
        let names = GEMS.iter().map(|gem| (gem.name, gem.name)).chain(GEM_ALIASES.iter().copied());
        let mut named = names.filter(|(word, _)| self.has(word)).map(|(_, gem)| gem);
        let other = named.clone().find(|&gem| gem != "emerald");
        other.or_else(|| named.next().filter(|_| !self.has("cut"))).and_then(Gem::named)
    }

    pub fn metal(&self) -> Option<&'static Metal> {
        let coloured = |colour: &str, joined: &str| {
            self.has(joined) || self.has(colour) && (self.has("gold") || self.has("metal"))
        };
        Metal::named(match () {
            () if coloured("white", "whitegold") => "white-gold",
            () if coloured("rose", "rosegold") || coloured("pink", "pinkgold") => "rose-gold",
            () if coloured("yellow", "yellowgold") || self.has("gold") => "yellow-gold",
            () if self.has("platinum") => "platinum",
            () if self.has("silver") => "silver",
            () => return None,
        })
    }

    pub fn opaque_gem_colour(&self) -> Option<glam::Vec3> {
        let named = OPAQUE_GEMS.iter().find(|(word, _)| self.has(word));
        named.filter(|_| !self.has_any(JEWEL_WORDS) && !self.has_any(METAL_WORDS)).map(|&(_, colour)| colour.into())
    }
}
