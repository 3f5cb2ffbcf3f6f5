//! The studio's second program, which loads when a picture, a film, a quote, a listing or a page is first saved. It
//! runs in a worker of its own, so the viewer goes on meanwhile, and a crash costs only the file.

#[cfg(target_arch = "wasm32")]
mod saver;
#[cfg(target_arch = "wasm32")]
mod video;

fn main() {
    #[cfg(target_arch = "wasm32")]
    std::panic::set_hook(Box::new(|panic| saver::crash(panic.payload_as_str().unwrap_or_default())));
}
