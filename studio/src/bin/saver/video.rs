//! A film as an MP4, whose frames the browser's own encoder compresses.

use anyhow::{Result, anyhow};
use gemcube_operations::{
    Scene, Session,
    live::{Product, Saving},
};
use muxide::api::{MuxerBuilder, VideoCodec};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./encoder.js")]
extern "C" {
    type Encoder;
    #[wasm_bindgen(constructor)]
    fn new(width: u32, height: u32, frames_a_second: u16) -> Encoder;
    #[wasm_bindgen(method, catch)]
    async fn add(this: &Encoder, rgba: &[u8]) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch)]
    async fn finish(this: &Encoder) -> Result<JsValue, JsValue>;

    type Chunk;
    #[wasm_bindgen(method, getter)]
    fn bytes(this: &Chunk) -> Vec<u8>;
    #[wasm_bindgen(method, getter)]
    fn seconds(this: &Chunk) -> f64;
    #[wasm_bindgen(method, getter, js_name = isKey)]
    fn is_key(this: &Chunk) -> bool;
}

fn refusal(error: JsValue) -> anyhow::Error {
    let cause = String::from(error.unchecked_into::<js_sys::Error>().message());
    anyhow!("this browser cannot encode it ({cause}): choose a smaller size, or a .gif")
}

pub async fn mp4(saving: &Saving, session: &Session, scene: &Scene) -> Result<Vec<u8>> {
    let (size, rate) = (saving.settings.sampling.size.0, Product::FRAMES_A_SECOND);
    let encoder = Encoder::new(size.x, size.y, rate);
    saving.frames(session, scene, async |frame| encoder.add(&frame).await.map_err(refusal)).await?;
    let chunks: js_sys::Array = encoder.finish().await.map_err(refusal)?.unchecked_into();

    let mut bytes = Vec::new();
    let builder = MuxerBuilder::new(&mut bytes).video(VideoCodec::H264, size.x, size.y, rate.into());
    let mut muxer = builder.with_fast_start(true).build()?;
    for (number, chunk) in (0..).zip(chunks.iter().map(JsCast::unchecked_into::<Chunk>)) {
        muxer.write_video_with_dts(
            chunk.seconds(),
            f64::from(number) / f64::from(rate),
            &chunk.bytes(),
            chunk.is_key(),
        )?;
    }
    muxer.finish()?;
    Ok(bytes)
}
