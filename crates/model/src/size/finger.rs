//! A ring's size, in the scales that shops use.

use std::f64::consts::PI;

/// In the US scale, size 0 is 11.63 mm across and each size adds 0.032 inch.
const US_MM: [f64; 2] = [11.63, 0.8128];
/// In the UK scale, size C is 40 mm around and each letter adds 1.25 mm.
const UK_MM: [f64; 2] = [37.5, 1.25];
/// In the Japanese scale, size 1 is 13 mm across and each size adds a third of a millimetre.
const JP_MM: [f64; 2] = [13.0 - 1.0 / 3.0, 1.0 / 3.0];
/// Hong Kong has no standard. Its shops' charts mostly have size 15 at 17.3 mm across, and steps of 0.35 mm.
const HK_MM: [f64; 2] = [12.05, 0.35];
/// The diameters that the scales cover.
pub const FINGERS_MM: std::ops::Range<f64> = 11.8..25.0;

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct RingSize {
    /// The US size, to the nearest quarter.
    pub us: f64,
    /// The UK size, to the nearest half.
    pub uk: String,
    /// The inner circumference in millimetres, to the nearest half.
    pub iso: f64,
    /// The Japanese size, to the nearest half. The scale starts at 1.
    pub jp: Option<f64>,
    /// The Hong Kong size, to the nearest half. The scale starts at 1.
    pub hk: Option<f64>,
}

impl RingSize {
    /// The size for an inner diameter, or `None` if the diameter fits no finger.
    pub fn of_diameter(mm: f64) -> Option<Self> {
        let halves = (2.0 * (PI * mm - UK_MM[0]) / UK_MM[1]).round() as u8;
        let letter = match halves / 2 {
            place @ ..26 => char::from(b'A' + place).to_string(),
            place => format!("Z+{}", place - 25),
        };
        let numbered =
            |[zero, step]: [f64; 2]| Some((2.0 * (mm - zero) / step).round() / 2.0).filter(|size| *size >= 1.0);
        FINGERS_MM.contains(&mm).then(|| Self {
            us: (4.0 * (mm - US_MM[0]) / US_MM[1]).round() / 4.0,
            uk: letter + if halves % 2 == 1 { "½" } else { "" },
            iso: (2.0 * PI * mm).round() / 2.0,
            jp: numbered(JP_MM),
            hk: numbered(HK_MM),
        })
    }

    /// The inner diameter of a size in lower case, such as `us7.5`, `ukn½`, `iso54`, `jp14` or `hk15`.
    pub(crate) fn diameter_of(size: &str) -> Option<f64> {
        let fractions = [("¼", 0.25), ("½", 0.5), ("¾", 0.75), ("1/4", 0.25), ("1/2", 0.5), ("3/4", 0.75), ("", 0.0)];
        let (size, more) = fractions.iter().find_map(|&(text, more)| Some((size.strip_suffix(text)?, more)))?;
        let numbered = |[zero, step]: [f64; 2], number: &str| Some(zero + step * (number.parse::<f64>().ok()? + more));
        let mm = match size.split_at_checked(2)? {
            ("us", number) => numbered(US_MM, number)?,
            ("jp", number) => numbered(JP_MM, number)?,
            ("hk", number) => numbered(HK_MM, number)?,
            ("uk", letter) => {
                let place = match letter.as_bytes() {
                    [letter @ b'a'..=b'z'] => letter - b'a',
                    [b'z', b'+', digit @ b'1'..=b'9'] => 25 + digit - b'0',
                    _ => return None,
                };
                (UK_MM[0] + UK_MM[1] * (f64::from(place) + more)) / PI
            }
            _ => (size.strip_prefix("iso")?.parse::<f64>().ok()? + more) / PI,
        };
        FINGERS_MM.contains(&mm).then_some(mm)
    }
}

impl std::fmt::Display for RingSize {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "US {}, UK {}, ISO {}", self.us, self.uk, self.iso)
    }
}

#[test]
fn sizes_are_those_of_the_charts() {
    let size = |mm| RingSize::of_diameter(mm).map(|size| size.to_string());
    assert_eq!(size(16.51).unwrap(), "US 6, UK L½, ISO 52");
    assert_eq!(size(17.32).unwrap(), "US 7, UK N½, ISO 54.5");
    assert_eq!(size(22.6).unwrap(), "US 13.5, UK Z+2, ISO 71");
    assert_eq!(RingSize::of_diameter(17.32).map(|size| [size.jp, size.hk]), Some([Some(14.0), Some(15.0)]));
    assert_eq!([size(60.0), size(8.0)], [None, None]);
}
