//! What makes the command easy to learn and to script.

use crate::{Ran, TestDir};
use serde_json::Value;

const QUICK: &str = "--size 16 --samples 1 --env probe";

#[test]
fn short_help_is_one_screen_with_examples() {
    let dir = TestDir::new();
    for command in ["", "bake", "render", "compare", "bench", "inspect", "analyze", "export"] {
        let help = dir.succeed(&format!("{command} -h")).stdout;
        assert!(help.lines().count() <= 32 && help.contains("Examples:\n  gemcube "), "{help}");
    }
    let [inspect, render] = ["inspect", "render"].map(|command| dir.succeed(&format!("{command} --help")).stdout);
    assert!(inspect.contains("--part-gem") && !inspect.contains("--bloom") && render.contains("--bloom"));
}

#[test]
fn completions_and_man_pages_know_the_flags() {
    let dir = TestDir::new();
    let script = dir.succeed("completions bash").stdout;
    let complete =
        "COMP_WORDS=(gemcube render --turnt); COMP_CWORD=2; _gemcube gemcube --turnt render; echo $COMPREPLY";
    dir.write("try.sh", format!("{script}\n{complete}"));
    assert_eq!(Ran::from(std::process::Command::new("bash").arg(dir.path("try.sh"))).stdout, "--turntable\n");
    assert!(dir.succeed("man").stdout.contains(".TH gemcube 1"));
    dir.succeed("man -o man1");
    assert!(String::from_utf8(dir.read("man1/gemcube-bake.1")).unwrap().contains("resolution"));
}

#[test]
fn a_quiet_run_says_only_what_it_must() {
    let dir = TestDir::new();
    assert_eq!(dir.succeed(&format!("-q render round oval {QUICK} -o {{name}}.png")).stderr, "");
    assert_eq!(dir.picture("oval.png").dimensions(), (16, 16));
    let said = dir.succeed(&format!("render round {QUICK} -o a.png --fps 30 --focus 0,0,0 -q")).stderr;
    assert!(
        said.contains("--fps has no effect") && said.contains("--focus has no effect") && !said.contains("wrote"),
        "{said}"
    );
    assert!(dir.succeed("inspect round --bloom 1").stdout.contains("--bloom has no effect"));
}

#[test]
fn with_json_a_failure_is_one_json_object_too() {
    let dir = TestDir::new();
    for (line, status, word) in [
        ("inspect absent.glb", 1, "absent.glb"),
        ("render absent.glb -o a.png", 1, "absent.glb"),
        ("analyze round --gem paste", 2, "paste"),
        ("bake round --nonsense", 2, "--nonsense"),
    ] {
        let ran = dir.run(&format!("{line} --json"));
        let said: Value = serde_json::from_str(&ran.stdout).unwrap();
        assert!(ran.status == status && said["error"].as_str().unwrap().contains(word), "{line}: {said}");
    }
    let batch = dir.run("export round absent.glb -o {name}.stl --json");
    assert_eq!(serde_json::from_str::<Value>(&batch.stdout).unwrap()["failed"][0]["input"], "absent.glb");
}

#[test]
fn an_adapter_is_chosen_by_a_part_of_its_name() {
    let dir = TestDir::new();
    let name = gemcube::Renderer::headless().unwrap().adapter();
    let word = name.split(' ').next().unwrap();
    dir.succeed(&format!("render round {QUICK} -o a.png --adapter {}", word.to_uppercase()));
    dir.run(&format!("render round {QUICK} -o a.png --adapter abacus")).assert_refused(1, &["abacus", word]);
}

#[test]
fn names_are_taken_as_people_type_them() {
    let dir = TestDir::new();
    let mut typed = dir.command(&format!("render round {QUICK} --gem Ruby, sapphire -o {{gem}}.png --view TOP"));
    assert_eq!(Ran::from(typed.args(["--cut-grade", "Very Good", "--metal", "Yellow Gold"])).status, 0);
    assert_eq!(dir.names_in("."), ["Ruby.png", "sapphire.png"]);
    assert_eq!(dir.json("inspect ring --metal 18K"), dir.json("inspect ring --metal 18k-yellow-gold"));
}
