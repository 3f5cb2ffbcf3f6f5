//! The finger sizes to choose from, in each of the shops' scales.

use crate::options::{FingerSize, Item};

/// The scales' names, each with where it is used.
pub const SCALES: [(&str, &str); 6] = [
    ("US", "The United States and Canada"),
    ("UK", "Britain, Ireland and Australia"),
    ("ISO", "Europe: the inner circumference in millimetres"),
    ("JP", "Japan"),
    ("HK", "Hong Kong"),
    ("mm", "The inner diameter"),
];

/// The sizes that a shop orders in a scale, the smallest first.
pub fn sizes(scale: &str) -> Vec<FingerSize> {
    let steps = |wholes: Vec<String>, fractions: &[&str]| -> Vec<String> {
        wholes
            .iter()
            .flat_map(|whole| fractions.iter().map(move |fraction| format!("{scale}{whole}{fraction}")))
            .collect()
    };
    let numbers = || (0..100).map(|number| number.to_string()).collect();
    let letters = ('A'..='Z').map(String::from).chain((1..=9).map(|more| format!("Z+{more}")));
    let names = match scale {
        "US" => steps(numbers(), &["", "¼", "½", "¾"]),
        "UK" => steps(letters.collect(), &["", "½"]),
        "mm" => (100..300).map(|tenths| format!("{}mm", f64::from(tenths) / 10.0)).collect(),
        _ => steps(numbers(), &[""]),
    };
    // The parser refuses what fits no finger.
    names.iter().filter_map(|name| FingerSize::parse(name).ok()).collect()
}

/// The scale that a size was ordered in.
pub fn scale_of(size: &FingerSize) -> &'static str {
    let name = size.to_string();
    SCALES.iter().map(|scale| scale.0).find(|scale| name.starts_with(scale)).unwrap_or("mm")
}

/// The place among `sizes` of the one nearest to a bore, unless the bore lies outside them all.
pub fn nearest(sizes: &[FingerSize], diameter_mm: f64) -> Option<usize> {
    let gaps = sizes.iter().map(|size| (size.diameter_mm() - diameter_mm).abs()).enumerate();
    gaps.min_by(|a, b| a.1.total_cmp(&b.1)).filter(|(_, gap)| *gap < 0.5).map(|(place, _)| place)
}

#[test]
fn every_scale_runs_upward_and_names_the_same_finger() {
    let names = SCALES.map(|(scale, _)| {
        let sizes = sizes(scale);
        assert!(sizes.is_sorted_by(|a, b| a.diameter_mm() < b.diameter_mm()) && nearest(&sizes, 60.0).is_none());
        assert!(sizes.iter().all(|size| scale_of(size) == scale));
        sizes[nearest(&sizes, 17.3).unwrap()].to_string()
    });
    assert_eq!(names, ["US 7", "UK N½", "ISO 54", "JP 14", "HK 15", "17.3 mm"]);
}
