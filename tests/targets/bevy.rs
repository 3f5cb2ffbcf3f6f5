use crate::{TestDir, common::error, in_checkout, succeed};
use std::process::Command;

#[test]
#[ignore = "it builds Bevy"]
fn bevy_draws_the_stones_of_a_gltf_as_render_does() {
    let cargo = |job: &str| {
        let mut cargo = Command::new("cargo");
        cargo.current_dir(in_checkout("bevy")).args([job, "--locked", "--quiet"]);
        cargo
    };
    succeed(&mut cargo("test"));
    let dir = TestDir::new().with("lopsided.glb", "lopsided.glb");
    dir.succeed("export heart -o heart.glb --gem ruby");
    dir.succeed("export ring -o ring.glb");
    // The ring's small stones are filtered, and Bevy's mip levels go by roughness where ours go by width.
    for (model, stones, limit) in [
        ("heart.glb", "1 stones in 1 ", 0.03),
        ("lopsided.glb", "1 stones in 1 ", 0.03),
        ("ring.glb", "15 stones in 1 ", 0.1),
    ] {
        let said = succeed(cargo("run").args(["--example", "stones"]).args([dir.path(model), dir.path("got.png")]));
        assert!(said.contains(stones), "{said}");
        let look = format!("{model} {} --samples 1 --bloom 0 --surroundings none", said.lines().next().unwrap());
        dir.succeed(&format!("render {look} --background transparent -o want.png"));
        // Bevy shades the metal in its own way.
        dir.succeed(&format!("render {look} --background transparent --gem diamond --ior 1.5 -o other.png"));
        let [got, want, mut mask] = ["got.png", "want.png", "other.png"].map(|name| dir.picture(name));
        mask.pixels_mut().zip(want.pixels()).for_each(|(other, want)| other[3] = if other == want { 0 } else { 255 });
        assert!(error(&got, &want, &mask) < limit, "{model}");
        if model == "lopsided.glb" {
            succeed(
                cargo("run").args(["--example", "stones"]).args([dir.path(model), dir.path("got.png")]).arg("--wall"),
            );
            image::RgbImage::from_pixel(8, 8, [0, 160, 0].into()).save(dir.path("wall.png")).unwrap();
            dir.succeed(&format!("render {look} --backdrop wall.png -o behind.png"));
            let [got, behind] = ["got.png", "behind.png"].map(|name| dir.picture(name));
            assert!(error(&got, &behind, &mask) < error(&want, &behind, &mask) / 3.0);
        }
    }
}
