// A backdrop image is scaled to cover the picture, and cropped about its centre.

// The image's uv and mip level at a place in the picture, which runs from 0 to 1.
fn backdrop_place(in_picture: vec2f, picture_size: vec2f, image_size: vec2u) -> vec3f {
    let shown = picture_size / vec2f(image_size);
    let enlarged = max(shown.x, shown.y);
    return vec3f(0.5 + (in_picture - 0.5) * shown / enlarged, max(-log2(enlarged), 0.0));
}
