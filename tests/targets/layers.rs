//! The front ends stand on the operations, and on nothing lower.

use crate::{in_checkout, succeed};
use serde_json::Value;
use std::process::Command;

const FRONT_ENDS: [&str; 4] = ["gemcube-cli", "gemcube-python", "gemcube-studio", "gemcube-viewer"];

#[test]
fn a_front_end_depends_on_no_crate_below_the_operations() {
    let mut metadata = Command::new("cargo");
    metadata.current_dir(in_checkout("")).args(["metadata", "--no-deps", "--format-version=1"]);
    let workspace: Value = serde_json::from_str(&succeed(&mut metadata)).unwrap();
    for name in FRONT_ENDS {
        let package = workspace["packages"].as_array().unwrap().iter().find(|package| package["name"] == name).unwrap();
        let used = package["dependencies"].as_array().unwrap().iter().map(|used| used["name"].as_str().unwrap());
        let lower: Vec<&str> = used.filter(|used| used.starts_with("gemcube") && !FRONT_ENDS.contains(used)).collect();
        assert_eq!(lower, ["gemcube-operations"], "{name}");
    }
}
