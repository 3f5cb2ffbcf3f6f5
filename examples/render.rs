//! Renders a ruby with no window: `cargo run --release --example render [INPUT]`.

use gemcube::{Renderer, Scene, Settings};
use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let input = std::env::args().nth(1).unwrap_or("round".into());
    let settings = Settings::default().with("gem", "ruby")?.with("size", "512x512")?.with("samples", 16)?;
    let picture = Renderer::headless()?.render(&Scene::open(input, &settings)?, &settings)?;

    // PAM is a header and the pixels, so this example needs no other crate.
    let (width, height) = (picture.width, picture.height);
    let header = format!("P7\nWIDTH {width}\nHEIGHT {height}\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n");
    std::fs::write("ruby.pam", [header.as_bytes(), &picture.rgba].concat())?;
    println!("wrote ruby.pam");
    Ok(())
}
