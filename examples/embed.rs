//! Puts stones in someone else's scene: `cargo run --release --example embed`.
//!
//! The device, the camera, the floor, the sky and the depth buffer all belong to this program.
//! Beside gemcube it uses the crates `image` and `pollster`.

use gemcube::{
    Renderer, Scene, Settings, Target,
    glam::{Mat4, Vec3, camera::rh},
    wgpu::{self, CompareFunction, TextureFormat, TextureUsages, util::DeviceExt},
};
use std::error::Error;

const SIDE: u32 = 512;
const SAMPLES: u32 = 4;
const COLOUR: TextureFormat = TextureFormat::Rgba8UnormSrgb;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;

const FLOOR: &str = "
    @group(0) @binding(0) var<uniform> clip_from_world: mat4x4f;
    struct Floor { @builtin(position) clip: vec4f, @location(0) place: vec2f }
    @vertex fn vertex(@builtin(vertex_index) corner: u32) -> Floor {
        let place = array(vec2f(0, -60), vec2f(-60, 30), vec2f(60, 30))[corner];
        return Floor(clip_from_world * vec4f(place.x, -0.5, place.y, 1), place);
    }
    @fragment fn fragment(in: Floor) -> @location(0) vec4f {
        return vec4f(vec3f(0.02 + 0.06 * fract(0.5 * (floor(in.place.x) + floor(in.place.y)))), 1);
    }";

fn main() -> Result<(), Box<dyn Error>> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let clip_from_world = rh::proj::directx::perspective(0.55, 1.0, 0.1, 100.0)
        * rh::view::look_at_mat4(Vec3::new(2.0, 6.0, 6.0), Vec3::ZERO, Vec3::Y);
    let (floor, floor_group) = floor(&device, clip_from_world);

    // Once: bake the stones, for this program's attachments and sky.
    let settings = Settings::default().with("exposure", 1.0)?;
    let target = Target::new(COLOUR).with_depth(DEPTH, CompareFunction::Less).with_sample_count(SAMPLES);
    let renderer = Renderer::new(&device, &queue).with_environment(&sky(&device, &queue));
    let stones = renderer.prepare_stones(&Scene::open("round", &settings)?, &settings, target)?;

    let attachment = |format, samples, usage| {
        device.create_texture(&texture([SIDE, SIDE, 1], format, samples, TextureUsages::RENDER_ATTACHMENT | usage))
    };
    let [colour, depth] = [COLOUR, DEPTH].map(|format| attachment(format, SAMPLES, TextureUsages::empty()));
    let picture = attachment(COLOUR, 1, TextureUsages::COPY_SRC);
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &colour.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: Some(&picture.create_view(&Default::default())),
            ops: Default::default(),
        })],
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: &depth.create_view(&Default::default()),
            depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Discard }),
            stencil_ops: None,
        }),
        ..Default::default()
    });
    pass.set_pipeline(&floor);
    pass.set_bind_group(0, &floor_group, &[]);
    pass.draw(0..3, 0..1);

    // In every frame: draw them, anywhere and as often as you like.
    stones.draw(&mut pass, clip_from_world, Mat4::from_translation(Vec3::new(-1.1, 0.4, 0.0)));
    stones.draw(&mut pass, clip_from_world, Mat4::from_translation(Vec3::X * 1.1) * Mat4::from_rotation_z(-0.6));
    drop(pass);

    let pixels = read_back(&device, &queue, encoder, &picture)?;
    image::save_buffer("embed.png", &pixels, SIDE, SIDE, image::ColorType::Rgba8)?;
    println!("wrote embed.png");
    Ok(())
}

fn floor(device: &wgpu::Device, clip_from_world: Mat4) -> (wgpu::RenderPipeline, wgpu::BindGroup) {
    let source = wgpu::ShaderSource::Wgsl(FLOOR.into());
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers: &[] },
        primitive: Default::default(),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(true),
            depth_compare: Some(CompareFunction::Less),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: wgpu::MultisampleState { count: SAMPLES, ..Default::default() },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(COLOUR.into())],
        }),
        multiview_mask: None,
        cache: None,
    });
    let camera = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: None,
        contents: clip_from_world.to_cols_array().map(f32::to_ne_bytes).as_flattened(),
        usage: wgpu::BufferUsages::UNIFORM,
    });
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &[wgpu::BindGroupEntry { binding: 0, resource: camera.as_entire_binding() }],
    });
    (pipeline, group)
}

/// Bright panels above, and a dark floor below.
fn sky(device: &wgpu::Device, queue: &wgpu::Queue) -> wgpu::TextureView {
    const SIZE: u32 = 64;
    let texel = |number| {
        let toward = gemcube::bake::cube::direction(number, SIZE);
        let is_panel = toward.y > 0.0 && (7.0 * toward.x).sin() * (7.0 * toward.z).sin() > -0.3;
        if is_panel { [250, 250, 255, 255] } else { [70, 70, 76, 255] }
    };
    let texels: Vec<u8> = (0..gemcube::bake::cube::texel_count(SIZE)).flat_map(texel).collect();
    let descriptor = texture([SIZE, SIZE, 6], COLOUR, 1, TextureUsages::TEXTURE_BINDING);
    let dimension = Some(wgpu::TextureViewDimension::Cube);
    device
        .create_texture_with_data(queue, &descriptor, Default::default(), &texels)
        .create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() })
}

fn texture(
    [width, height, layers]: [u32; 3],
    format: TextureFormat,
    sample_count: u32,
    usage: TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    let (size, dimension) =
        (wgpu::Extent3d { width, height, depth_or_array_layers: layers }, wgpu::TextureDimension::D2);
    let (label, view_formats) = (None, &[]);
    wgpu::TextureDescriptor { label, size, mip_level_count: 1, sample_count, dimension, format, usage, view_formats }
}

fn read_back(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    mut encoder: wgpu::CommandEncoder,
    picture: &wgpu::Texture,
) -> Result<Vec<u8>, Box<dyn Error>> {
    let (size, usage) = (u64::from(4 * SIDE * SIDE), wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST);
    let buffer = &device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIDE), ..Default::default() };
    let destination = wgpu::TexelCopyBufferInfo { buffer, layout };
    encoder.copy_texture_to_buffer(picture.as_image_copy(), destination, picture.size());
    queue.submit([encoder.finish()]);
    // A failure shows in `get_mapped_range`.
    buffer.map_async(wgpu::MapMode::Read, .., drop);
    device.poll(wgpu::PollType::wait_indefinitely())?;
    Ok(buffer.get_mapped_range(..)?.to_vec())
}
