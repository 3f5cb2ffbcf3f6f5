use crate::{TestDir, built, in_checkout, succeed};
use std::process::Command;

#[test]
#[ignore = "it needs scripts/wheel.sh, and installs from PyPI"]
fn the_wheel_works_in_a_new_environment() {
    let dir = TestDir::new();
    succeed(Command::new("python3").args(["-m", "venv"]).arg(dir.path("env")));
    succeed(Command::new(dir.path("env/bin/pip")).args(["install", "--quiet", "pytest", "pillow"]).arg(built(".whl")));
    assert!(succeed(Command::new(dir.path("env/bin/gemcube")).arg("cuts")).contains("marquise"));
    let mut pytest = Command::new(dir.path("env/bin/pytest"));
    succeed(pytest.current_dir(dir.path("")).args(["-p", "no:cacheprovider"]).arg(in_checkout("python/tests")));
}

#[test]
#[ignore = "it needs scripts/wheel.sh, and installs Blender from PyPI"]
fn the_extension_works_in_blender() {
    let dir = TestDir::new();
    succeed(Command::new("python3").args(["-m", "venv"]).arg(dir.path("env")));
    succeed(Command::new(dir.path("env/bin/pip")).args(["install", "--quiet", "pytest", "OpenEXR", "bpy==5.0.1"]));
    let mut pytest = Command::new(dir.path("env/bin/pytest"));
    pytest.env("EXTENSION", built("blender-linux-x64.zip")).env("BLENDER_USER_RESOURCES", dir.path("blender"));
    succeed(pytest.current_dir(dir.path("")).args(["-p", "no:cacheprovider"]).arg(in_checkout("blender/tests")));
}
