//! What the names in a file say about a part.

use gemcube_model::{
    Absorption, Gem, Metal, Species,
    options::{Item, PieceKind},
    shape::NAMED_CUTS,
};

#[rustfmt::skip]
const STONE_WORDS: &[&str] = &[
    "gem", "gemstone", "stone", "brilliant", "cabochon", "crystal", "glass", "rhinestone", "melee", "dia", "gemme",
    "gemma", "gema", "pierre", "piedra", "pietra", "pedra", "stein", "edelstein", "камень", "宝石", "보석",
];
const METAL_WORDS: &[&str] = &["metal", "металл", "金属"];
#[rustfmt::skip]
const GOLD_WORDS: &[&str] = &["gold", "oro", "ouro", "au", "k", "kt", "karat", "золото", "黄金"];
/// Each metal, and the words that are enough to name it.
#[rustfmt::skip]
const METAL_NAMES: &[(&str, &[&str])] = &[
    ("white-gold", &["whitegold", "weissgold", "weißgold", "wg", "kw", "rhodium", "白金"]),
    ("rose-gold", &["rosegold", "roségold", "rotgold", "pinkgold", "redgold", "rg", "kr", "玫瑰金"]),
    ("yellow-gold", &["yellowgold", "gelbgold", "yg", "ky"]),
    ("platinum", &["platinum", "platin", "platine", "platino", "pt", "платина", "铂"]),
    ("palladium", &["palladium"]),
    ("steel", &["steel", "stainless", "edelstahl"]),
    ("titanium", &["titanium"]),
    ("brass", &["brass", "messing"]),
    ("silver", &["silver", "sterling", "silber", "argent", "argento", "plata", "prata", "ag", "серебро", "银"]),
];
const WHITE_WORDS: &[&str] = &["white", "weiss", "weiß", "blanc", "blanco", "bianco", "белое"];
const ROSE_WORDS: &[&str] = &["rose", "rosé", "rosa", "pink", "red", "розовое", "красное"];
#[rustfmt::skip]
const COATING_WORDS: &[&str] = &[
    "black", "blackened", "dark", "oxidised", "oxidized", "antique", "aged", "patina", "tarnished", "anodised", "anodized",
    "blue", "blued", "green", "purple", "chocolate", "brown", "enamel", "steel", "titanium",
];
/// Words for parts of a setting. They win over a stone's name: a "diamond prong" is a prong.
const SETTING_WORDS: &[&str] =
    &["prong", "claw", "shank", "setting", "bezel", "chaton", "collet", "basket", "mount", "holder"];
/// Words for metal that are too loose to tell it from a stone: a "head" may hold its stone.
const FINDING_WORDS: &[&str] = &["head", "gallery", "bail", "chain", "clasp", "link", "rail", "bead", "wire", "post"];
/// Words for what a CAD file keeps to make the piece with, and is no part of it.
const TOOL_WORDS: &[&str] = &["cutter", "sprue", "mandrel", "sizer"];
#[rustfmt::skip]
const KIND_WORDS: &[(PieceKind, &[&str])] = &[
    (PieceKind::Ring, &["ring", "shank", "solitaire", "signet", "bague", "anillo", "anello", "anel", "кольцо", "戒指", "指輪", "반지"]),
    (PieceKind::Bracelet, &["bracelet", "bangle", "cuff", "anklet", "armband", "pulsera", "bracciale", "браслет", "手链", "手镯"]),
    (PieceKind::Necklace, &["necklace", "choker", "torc", "collier", "collana", "halskette", "ожерелье", "колье", "项链"]),
    (PieceKind::Pendant, &["pendant", "charm", "locket", "bail", "pendentif", "colgante", "ciondolo", "anhänger", "кулон", "吊坠"]),
    (PieceKind::Earrings, &["earring", "stud", "huggie", "ohrring", "arete", "orecchini", "brinco", "серьги", "耳环", "耳钉"]),
    (PieceKind::Watch, &["watch", "dial", "montre", "reloj", "orologio", "armbanduhr", "часы", "手表"]),
    (PieceKind::Other, &["cufflink", "brooch", "tiara", "lapel", "keychain", "manschettenknopf", "broche"]),
];
#[rustfmt::skip]
const SCENERY_WORDS: &[&str] = &["floor", "ground", "backdrop", "background", "shadow", "cyclorama", "studio", "stage", "boden", "sol", "suelo"];
/// Words for a whole jewel. They only cancel a stone's name: a "diamond ring" may be stone or metal.
const JEWEL_WORDS: &[&str] = &["ring", "band", "earring", "pendant", "necklace", "bracelet"];
/// Each gem, and its other names.
#[rustfmt::skip]
const GEM_ALIASES: &[(&str, &[&str])] = &[
    ("diamond", &["diamant", "diamante", "brillant", "бриллиант", "алмаз", "钻石", "ダイヤ", "다이아"]),
    ("cubic-zirconia", &["zirconia", "zirkonia", "cz", "фианит"]),
    ("ruby", &["rubies", "rubis", "rubin", "rubino", "rubi", "rubí", "рубин", "红宝石", "ルビー", "루비"]),
    ("sapphire", &["saphir", "zafiro", "zaffiro", "safira", "сапфир", "蓝宝石", "サファイア", "사파이어"]),
    ("emerald", &["smaragd", "esmeralda", "émeraude", "emeraude", "smeraldo", "изумруд", "祖母绿", "エメラルド"]),
    ("amethyst", &["améthyste", "amatista", "ametista", "аметист", "紫水晶"]),
    ("garnet", &["almandine", "granat", "grenat", "granate", "гранат"]),
    ("aquamarine", &["aquamarin", "аквамарин"]),
    ("topaz", &["topas", "topaze", "topacio", "топаз"]),
    ("tourmaline", &["turmalin", "турмалин"]),
    ("peridot", &["olivine", "chrysolite", "хризолит"]),
];
/// Colour words that qualify a gem's name. Each row has the words, the linear face-up colour that they give, and the
/// gems that have that colour by nature and so keep their own.
#[rustfmt::skip]
static COLOURS: &[(&[&str], [f32; 3], &[&str])] = &[
    (&["white", "colourless", "colorless"], [1.0, 1.0, 1.0], &[]),
    (&["black"], [0.002, 0.002, 0.002], &[]),
    (&["london"], [0.02, 0.2, 0.33], &[]),
    (&["sky", "swiss"], [0.25, 0.66, 0.92], &["aquamarine"]),
    (&["blue"], [0.1, 0.42, 0.88], &["sapphire", "aquamarine", "zircon", "tanzanite", "iolite"]),
    (&["pink"], [0.95, 0.3, 0.55], &["morganite", "spinel"]),
    (&["yellow", "canary", "lemon"], [0.95, 0.76, 0.1], &["citrine"]),
    (&["orange", "padparadscha"], [0.95, 0.35, 0.1], &["topaz", "citrine"]),
    (&["red"], [0.6, 0.01, 0.02], &["ruby", "garnet"]),
    (&["green"], [0.12, 0.55, 0.14], &["emerald", "demantoid", "peridot", "tourmaline"]),
    (&["purple", "violet"], [0.33, 0.08, 0.55], &["amethyst", "tanzanite", "iolite"]),
    (&["champagne", "cognac", "brown", "smoky"], [0.55, 0.33, 0.16], &[]),
];

/// Opaque gems that the gem table lacks. They are drawn as enamel in these colours.
const GLAZED: [(&str, &str); 4] =
    [("lapis", "#27409f"), ("malachite", "#198959"), ("coral", "#e15945"), ("amber", "#da8927")];

const PEARL_WORDS: &[&str] = &["perle", "perla", "pérola", "жемчуг", "珍珠", "真珠"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum NamedAs {
    Stone,
    Metal,
}

/// A gem, and the colour that a name gives it in place of its own, as in "green sapphire".
#[derive(Clone, Copy, Debug)]
pub(crate) struct NamedGem {
    pub gem: &'static Species,
    colour: Option<usize>,
}

impl NamedGem {
    pub fn natural(gem: &'static Species) -> Self {
        Self { gem, colour: None }
    }

    pub fn key(self) -> (&'static str, Option<usize>) {
        (self.gem.name, self.colour)
    }

    pub fn material(self) -> Gem {
        let mut gem = self.gem.gem();
        gem.absorption = self.colour.map_or(gem.absorption, |colour| Absorption::showing(COLOURS[colour].1.into()));
        gem
    }
}

/// Whether a material of this name is read as metal.
pub fn names_a_metal(name: &str) -> bool {
    matches!(Words::of(name).named_as(), Some(NamedAs::Metal))
}

/// The alloy that a material's name mentions, in the fineness that it gives.
pub fn metal_in_name(name: &str) -> Option<Metal> {
    let metal = Metal::named(name).or_else(|| Words::of(name).metal())?;
    let lower = name.to_lowercase();
    let digits = lower.split(|letter: char| !letter.is_ascii_digit()).filter(|digits| !digits.is_empty());
    let is_marked =
        |digits: &str| ["k", " k", "ct", " ct"].iter().any(|unit| lower.contains(&format!("{digits}{unit}")));
    let mut finenesses = digits.map(|digits| if is_marked(digits) { format!("{digits}k") } else { digits.into() });
    Some(finenesses.find_map(|fineness| Metal::named(&format!("{fineness} {}", metal.name()))).unwrap_or(metal))
}

/// A name as lower-case words, split at punctuation, digits and inner capitals.
pub(crate) struct Words(Vec<String>);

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

    /// Whether the name has this word or its plural. A long word may be run together with others, and so may a word in
    /// a script without spaces.
    fn has(&self, wanted: &str) -> bool {
        let joins = wanted.len() >= 7 && wanted.is_ascii() || wanted.starts_with(|c| c >= '\u{3000}');
        let is = |word: &String| word.strip_prefix(wanted).is_some_and(|rest| matches!(rest, "" | "s"));
        self.0.iter().any(|word| is(word) || joins && word.contains(wanted))
    }

    fn has_any(&self, wanted: &[&str]) -> bool {
        wanted.iter().any(|word| self.has(word))
    }

    pub fn named_as(&self) -> Option<NamedAs> {
        let stone = self.has_any(STONE_WORDS) || self.gem().is_some();
        match (stone, self.is_metal()) {
            // "Shank diamonds" are not a shank.
            _ if self.has_any(SETTING_WORDS) && self.ends_with_stone() => None,
            _ if self.has_any(SETTING_WORDS) => Some(NamedAs::Metal),
            (true, false) if !self.has_any(JEWEL_WORDS) => Some(NamedAs::Stone),
            (false, true) => Some(NamedAs::Metal),
            _ => None,
        }
    }

    fn ends_with_stone(&self) -> bool {
        let last = Self(self.0.last().cloned().into_iter().collect());
        (last.has_any(STONE_WORDS) || last.gem().is_some())
            && !last.has_any(SETTING_WORDS)
            && !self.has_any(&["for", "with"])
    }

    /// Whether a metal is named as one that may have any colour.
    pub fn names_a_coating(&self) -> bool {
        self.has_any(COATING_WORDS)
    }

    pub fn is_tool(&self) -> bool {
        self.has_any(TOOL_WORDS) || self.has("cutting") && self.has_any(&["object", "tool"])
    }

    pub fn is_finding(&self) -> bool {
        self.has_any(FINDING_WORDS) && self.named_as().is_none()
    }

    pub fn piece_kinds(&self) -> Vec<PieceKind> {
        if self.has("cuff") && self.has("link") {
            return vec![PieceKind::Other];
        }
        // A jump ring is a part of something else.
        let is_meant = |kind: PieceKind| kind != PieceKind::Ring || !self.has_any(&["jump", "ear", "key"]);
        KIND_WORDS.iter().filter(|(kind, words)| self.has_any(words) && is_meant(*kind)).map(|row| row.0).collect()
    }

    /// The cut that the name mentions. "Emerald" is one only beside "cut" or another gem, as in `Diamond_Emerald`.
    pub fn cut(&self) -> Option<&'static str> {
        let is_gem = |cut: &str| self.gem().is_some_and(|named| named.gem.name == cut);
        NAMED_CUTS.iter().map(|cut| cut.0).find(|cut| cut.split(' ').all(|word| self.has(word)) && !is_gem(cut))
    }

    pub fn is_scenery(&self) -> bool {
        self.has_any(SCENERY_WORDS)
    }

    fn is_metal(&self) -> bool {
        self.has_any(METAL_WORDS) || self.metal().is_some()
    }

    pub fn gem(&self) -> Option<NamedGem> {
        if self.has("star") && self.has_any(&["sapphire", "ruby"]) && !self.has("cut") {
            return None;
        }
        let aliased = GEM_ALIASES.iter().filter(|(_, words)| self.has_any(words)).map(|alias| alias.0);
        let mut named = aliased.chain(Species::clear().map(|gem| gem.name).filter(|name| self.has(name)));
        // "Emerald" is also a cut, so any other gem in the name wins.
        let other = named.clone().find(|&gem| gem != "emerald");
        let gem = other.or_else(|| named.next().filter(|_| !self.has("cut")))?;
        // "Rose" is a cut too, and a colour beside a metal is the metal's.
        let has_colour =
            |words: &[&str]| self.has_any(words) || words == ["pink"] && gem == "quartz" && self.has("rose");
        let colour = COLOURS.iter().position(|colour| has_colour(colour.0)).filter(|_| !self.is_metal());
        // A variety's words must agree with the colour: a "blue white diamond" is white.
        let is_named = |variety: &&Species| {
            let words = variety.name.strip_suffix(gem).and_then(|start| start.strip_suffix('-')).unwrap_or_default();
            let agrees = |colour: usize| words.split('-').any(|word| COLOURS[colour].0.contains(&word));
            !words.is_empty() && words.split('-').all(|word| self.has(word)) && colour.is_none_or(agrees)
        };
        let variety = Species::clear().filter(is_named).max_by_key(|own| own.name.len()).filter(|_| !self.is_metal());
        let colour = colour.filter(|&colour| !COLOURS[colour].2.contains(&gem));
        Some(variety.map_or(NamedGem { gem: Species::named(gem)?, colour }, NamedGem::natural))
    }

    pub fn metal(&self) -> Option<Metal> {
        // Some words for metals are short, so a stone's name outranks them: "10 pt diamond", "K colour".
        let is_stone = || self.has_any(STONE_WORDS) || Species::clear().any(|gem| self.has(gem.name));
        let has = |words: &[&str]| words.iter().any(|word| self.has(word) && (word.len() > 2 || !is_stone()));
        let (is_gold, is_metal) = (has(GOLD_WORDS), self.has_any(METAL_WORDS));
        Metal::named(match METAL_NAMES.iter().find(|(_, words)| has(words)) {
            _ if (is_gold || is_metal) && self.has_any(WHITE_WORDS) => "white-gold",
            _ if (is_gold || is_metal) && self.has_any(ROSE_WORDS) => "rose-gold",
            Some((metal, _)) => metal,
            // A lone "k" need not mean karat.
            None if is_gold && !self.has("k") || (is_gold || is_metal) && self.has_any(&["yellow", "gold"]) => {
                "yellow-gold"
            }
            None => return None,
        })
    }

    /// The opaque gem that the name mentions. The longest match wins: `black pearl` before `pearl`.
    pub fn opaque_gem(&self) -> Option<Gem> {
        let is_named =
            |gem: &Gem| gem.is_opaque() && gem.name().is_some_and(|name| name.split('-').all(|word| self.has(word)));
        let glazed = || {
            GLAZED
                .iter()
                .find(|(word, _)| self.has(word))
                .and_then(|(_, colour)| Gem::parse(&format!("enamel:{colour}")).ok())
        };
        let named = Gem::all().filter(is_named).max_by_key(|gem| gem.name().map(str::len)).or_else(glazed);
        let named = named.or_else(|| Gem::named("pearl").filter(|_| self.has_any(PEARL_WORDS)));
        named.filter(|_| !self.has_any(JEWEL_WORDS) && !self.has_any(SETTING_WORDS) && !self.is_metal())
    }
}
