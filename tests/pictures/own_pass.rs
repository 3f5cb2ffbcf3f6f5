//! Stones in the caller's own pass.

use crate::fixtures::{self, error, renderer};
use gemcube::{Renderer, Scene, Settings, Target};
use gemcube_bake::GemMesh;
use gemcube_core::internal::{RendererInternals, SettingsInternals};
use glam::{
    DAffine3, DVec3, Mat4, UVec2, Vec3, Vec4,
    camera::{lh, rh},
};
use half::f16;
use wgpu::{CompareFunction, TextureFormat};

const SIDE: u32 = 48;
const EYE: Vec3 = Vec3::new(3.0, 8.0, 5.0);
const FOV: f32 = 30.0;
const USUAL: (CompareFunction, f32) = (CompareFunction::Less, 1.0);

fn settings(env: &str) -> Settings {
    let texts = [("env", env), ("eye", "3,8,5"), ("target", "0,0,0")];
    let settings = fixtures::small(SIDE).without_surroundings().with("fov", FOV).unwrap();
    texts.into_iter().fold(settings, |settings, (flag, value)| settings.with(flag, value).unwrap())
}

fn chip() -> GemMesh {
    let corners = [DVec3::new(0.2, -1.0, 0.0), DVec3::X * 2.0, DVec3::new(0.3, 0.4, 1.5), DVec3::new(0.2, 0.6, -1.4)];
    GemMesh::new(&corners, &[[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]).unwrap()
}

/// A chip and its mirror image.
fn pair(placed: DAffine3) -> Scene {
    let mut scene = Scene::default();
    let mirrored = placed * DAffine3::from_scale(DVec3::new(-1.0, 1.0, 1.0));
    scene.add_stones(chip(), "topaz", &[placed, mirrored]).unwrap();
    scene
}

fn rendered(scene: &Scene, settings: &Settings) -> Vec<Vec4> {
    renderer().render_linear(scene, settings).unwrap().rgba.chunks(4).map(Vec4::from_slice).collect()
}

fn usual_camera() -> Mat4 {
    rh::proj::directx::perspective(FOV.to_radians(), 1.0, 1.0, 20.0) * rh::view::look_at_mat4(EYE, Vec3::ZERO, Vec3::Y)
}

/// Draws the pair into a pass whose depth starts at `cleared`.
fn drawn<T: bytemuck::Pod>(
    (renderer, settings): (&Renderer, &Settings),
    format: TextureFormat,
    (compare, cleared): (CompareFunction, f32),
    [clip_from_world, world_from_scene]: [Mat4; 2],
) -> Vec<T> {
    let gpu = fixtures::renderer().context().gpu.clone();
    let target = Target::new(format).with_depth(TextureFormat::Depth32Float, compare);
    let stones = renderer.prepare_stones(&pair(DAffine3::IDENTITY), settings, target).unwrap();
    let textures =
        [format, TextureFormat::Depth32Float].map(|format| gpu.target("own pass", UVec2::splat(SIDE), 1, format));
    let [colour, depth] = textures.each_ref().map(|texture| texture.create_view(&Default::default()));
    gpu.submit("own pass", |encoder| {
        let ops = Default::default();
        let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(cleared), store: wgpu::StoreOp::Discard });
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &colour,
                depth_slice: None,
                resolve_target: None,
                ops,
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth,
                depth_ops,
                stencil_ops: None,
            }),
            ..Default::default()
        });
        stones.draw(&mut pass, clip_from_world, world_from_scene);
    });
    gpu.finish().unwrap();
    gemcube_bake::internal::read_texture(&gpu.device, &gpu.queue, &textures[0]).unwrap()
}

fn drawn_linear(look: (&Renderer, &Settings), depth: (CompareFunction, f32), matrices: [Mat4; 2]) -> Vec<Vec4> {
    let texels: Vec<[f16; 4]> = drawn(look, TextureFormat::Rgba16Float, depth, matrices);
    texels.into_iter().map(|texel| texel.map(f32::from).into()).collect()
}

fn stones_in_the_callers_pass_match_our_own_picture_under_any_camera_convention() {
    let placed = DAffine3::from_scale_rotation_translation(
        DVec3::splat(1.2),
        glam::DQuat::from_rotation_y(0.8),
        DVec3::new(0.2, 0.1, 0.0),
    );
    let world_from_scene = glam::DMat4::from(placed).as_mat4();
    let view = rh::view::look_at_mat4(EYE, Vec3::ZERO, Vec3::Y);
    let reversed = rh::proj::directx::perspective_infinite_reverse(FOV.to_radians(), 1.0, 0.1) * view;
    let left_handed = lh::proj::directx::perspective(FOV.to_radians(), 1.0, 1.0, 20.0)
        * lh::view::look_at_mat4(EYE, Vec3::ZERO, Vec3::Y);
    for env in ["probe", "studio"] {
        let look = (&renderer(), &settings(env));
        let want = rendered(&pair(placed), look.1);
        for (depth, camera) in [(USUAL, usual_camera()), ((CompareFunction::Greater, 0.0), reversed)] {
            let error = error(&drawn_linear(look, depth, [camera, world_from_scene]), &want);
            assert!(error < 0.01, "{env}, {depth:?}: {error}");
        }
        if env == "probe" {
            let mut got = drawn_linear(look, USUAL, [left_handed, world_from_scene]);
            got.chunks_mut(SIDE as usize).for_each(<[Vec4]>::reverse);
            assert!(error(&got, &want) < 0.01);
        }
    }
}

fn an_orthographic_camera_sees_what_a_very_distant_one_does() {
    let (far, half_height) = (EYE * 1000.0, 2.5);
    let settings = settings("probe").with("eye", "3000,8000,5000").unwrap();
    let settings = settings.with("fov", 2.0 * (half_height / far.length()).to_degrees()).unwrap();
    let camera = rh::proj::directx::orthographic(-half_height, half_height, -half_height, half_height, 1.0, 20.0)
        * rh::view::look_at_mat4(EYE, Vec3::ZERO, Vec3::Y);
    let got = drawn_linear((&renderer(), &settings), USUAL, [camera, Mat4::IDENTITY]);
    assert!(error(&got, &rendered(&pair(DAffine3::IDENTITY), &settings)) < 0.03);
}

fn the_callers_depth_hides_stones_and_their_cubemap_lights_them() {
    let gpu = fixtures::renderer().context().gpu.clone();
    let sky = gpu.target("sky", UVec2::ONE, 6, TextureFormat::Rgba8Unorm);
    let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(4), rows_per_image: Some(1) };
    gpu.queue.write_texture(sky.as_image_copy(), &[255, 51, 0, 255].repeat(6), layout, sky.size());
    let dimension = Some(wgpu::TextureViewDimension::Cube);
    let renderer =
        renderer().with_environment(&sky.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() }));
    let clear = settings("studio").with("gem", "diamond").unwrap().with("dispersion", 0).unwrap();
    let matrices = [usual_camera(), Mat4::IDENTITY];
    let lit = drawn_linear((&renderer, &clear), USUAL, matrices);
    fixtures::assert_near(fixtures::mean(&lit), Vec3::new(1.0, 0.2, 0.0), 0.01);
    let behind_a_wall = drawn_linear((&renderer, &clear), (CompareFunction::Less, 0.1), matrices);
    assert!(behind_a_wall.iter().all(|&pixel| pixel == Vec4::ZERO));
}

fn a_display_format_gets_the_tone_mapped_picture_whether_or_not_it_encodes_srgb() {
    let settings = settings("probe").with("exposure", 1).unwrap().with("bloom", 0).unwrap();
    let want = renderer().render(&pair(DAffine3::IDENTITY), &settings).unwrap().rgba;
    for format in [TextureFormat::Rgba8Unorm, TextureFormat::Rgba8UnormSrgb] {
        let got: Vec<[u8; 4]> = drawn((&renderer(), &settings), format, USUAL, [usual_camera(), Mat4::IDENTITY]);
        let differing = got.as_flattened().iter().zip(&want).filter(|(got, want)| got.abs_diff(**want) > 2).count();
        assert!(differing < 30 && got.iter().any(|pixel| pixel[0] > 100), "{format:?}: {differing}");
    }
}

in_every_form!(
    stones_in_the_callers_pass_match_our_own_picture_under_any_camera_convention,
    an_orthographic_camera_sees_what_a_very_distant_one_does,
    the_callers_depth_hides_stones_and_their_cubemap_lights_them,
    a_display_format_gets_the_tone_mapped_picture_whether_or_not_it_encodes_srgb,
);
