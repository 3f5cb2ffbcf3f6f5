use super::item::Item;
use crate::size::{FINGERS_MM, RingSize};
use serde_json::Value as Json;

/// A ring's size as it was ordered, in any of the shops' scales or in millimetres.
#[derive(Clone, Debug, PartialEq)]
pub struct FingerSize {
    name: String,
    mm: f64,
}

impl FingerSize {
    /// A ring that is this near its size, in millimetres of diameter, is left as it is.
    pub const NEAR_ENOUGH_MM: f64 = 0.05;

    /// The ring's inner diameter in millimetres.
    pub fn diameter_mm(&self) -> f64 {
        self.mm
    }
}

impl std::fmt::Display for FingerSize {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&self.name)
    }
}

impl Item for FingerSize {
    fn parse(text: &str) -> Result<Self, String> {
        let size = text.to_lowercase().replace(' ', "").replace(',', ".");
        let named = |name: &str, mm| Self { name: name.into(), mm };
        let known = match size.strip_suffix("mm") {
            Some(mm) => mm.parse().ok().filter(|mm| FINGERS_MM.contains(mm)).map(|mm| named(&format!("{mm} mm"), mm)),
            None => RingSize::diameter_of(&size).map(|mm| {
                let (scale, number) = size.split_at(if size.starts_with("iso") { 3 } else { 2 });
                let number = number.replace("1/4", "¼").replace("1/2", "½").replace("3/4", "¾");
                named(&format!("{scale} {number}").to_uppercase(), mm)
            }),
        };
        let (least, most) = (FINGERS_MM.start, FINGERS_MM.end);
        known.ok_or_else(|| {
            format!("`{text}` is not a ring size such as US8, UKP, ISO57, JP16, HK17 or 18.1mm, of {least} to {most} mm across")
        })
    }

    fn to_json(&self) -> Json {
        self.name.as_str().into()
    }
}

#[test]
fn a_finger_is_sized_in_every_scale_and_saved_as_it_was_ordered() {
    let sizes = [
        ("US8", "US 8", 18.13),
        ("us 7 1/2", "US 7½", 17.73),
        ("UKP", "UK P", 17.9),
        ("ISO57", "ISO 57", 18.14),
        ("JP16", "JP 16", 18.0),
        ("hk15", "HK 15", 17.3),
        ("18,1 mm", "18.1 mm", 18.1),
    ];
    for (text, name, mm) in sizes {
        let size = FingerSize::parse(text).unwrap();
        assert!(size.to_string() == name && (size.mm - mm).abs() < 0.01, "{size:?}");
        assert_eq!(FingerSize::from_json(&size.to_json()), Ok(size));
    }
    assert!(["8", "US80", "UK", "5mm", "NaNmm", "é8", ""].iter().all(|text| FingerSize::parse(text).is_err()));
}
