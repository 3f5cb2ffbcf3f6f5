//! The structs that shaders read. The WGSL documents the fields, and a test checks each name and offset against it.

use glam::{DMat3, Mat4, UVec2, Vec2, Vec3, Vec4};

/// Padding is a field whose name starts with `_`.
macro_rules! shader_structs {
    ($(pub struct $name:ident { $($field:ident: $kind:ty,)* })*) => {
        $(
            #[repr(C)]
            #[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
            pub struct $name { $(pub $field: $kind,)* }
        )*

        /// Each struct's name and size, and each field's name and offset.
        #[cfg(test)]
        pub const LAYOUTS: &[(&str, usize, &[(&str, usize)])] =
            &[$((stringify!($name), size_of::<$name>(), &[$((stringify!($field), std::mem::offset_of!($name, $field)),)*]),)*];
    };
}

pub type Mat3x3 = [Vec4; 3];

pub fn mat3x3(matrix: DMat3) -> Mat3x3 {
    [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(|column| column.as_vec3().extend(0.0))
}

pub fn unpadded(matrix: Mat3x3) -> DMat3 {
    let [x, y, z] = matrix.map(|column| column.truncate().as_dvec3());
    DMat3::from_cols(x, y, z)
}

shader_structs! {
    pub struct Optics {
        ior: Vec3,
        cos_lowered: f32,
        absorption: Vec3,
        bounces: i32,
        crystal_axes: Mat3x3,
        crystal_absorption: Mat3x3,
        emission: Vec3,
        half_widths_per_radius: f32,
        haze_light: Vec3,
        haze: f32,
        first_inclusion: u32,
        inclusions_end: u32,
        birefringence: f32,
        _padding: u32,
        band_spread: Vec3,
        footprint: f32,
    }

    pub struct Stone {
        world_from_unit: Mat3x3,
        centre: Vec3,
        radius: f32,
        optics: Optics,
        cleft: Vec3,
        tracer: u32,
        first_row: u32,
        first_cell: u32,
        size: u32,
        normals_offset: u32,
        up: Vec3,
        mirrored_in_x: u32,
        scattering: f32,
        phenomenon: u32,
        _padding: [u32; 2],
    }

    pub struct View {
        clip_from_world: Mat4,
        ray_origin: Mat3x3,
        ray_direction: Mat3x3,
        environment_from_world: Mat3x3,
        metal_environment_from_world: Mat3x3,
        environment_from_first_stone: Mat3x3,
        depth_plane: Vec4,
        environment_scale: Vec3,
        sample: u32,
        metal_environment_scale: Vec3,
        draws_background: u32,
        size: UVec2,
        stone_count: u32,
        reflection: f32,
        world_from_camera: Mat3x3,
        ground_from_world: Mat4,
        picture_window: Vec4,
        index_shifts: Vec3,
        shadow: f32,
        key_lamp: Vec3,
        is_tent: u32,
        neutral_stones: f32,
        _padding: [u32; 3],
    }

    pub struct Piece {
        tree_from_world: Vec4,
        subject: Vec4,
        props_root: u32,
        first_triangle: u32,
        first_corners: u32,
        corner_rows: u32,
        first_stone: u32,
        first_material: u32,
        first_extra: u32,
        stone_count: u32,
        ray_offset: f32,
        probe_steps: u32,
        _padding: [u32; 2],
    }

    pub struct Batch {
        first_triangle: u32,
        triangles: u32,
        first_instance: u32,
        front: f32,
        indices: u32,
        positions: u32,
        normals: u32,
        uvs: u32,
        vertex_words: u32,
    }

    pub struct VariedRun {
        first_triangle: u32,
        triangles: u32,
        is_detailed: u32,
    }

    pub struct Counts {
        triangles: u32,
        batches: u32,
        max_pixels: u32,
    }

    pub struct Slice {
        offset: Vec2,
        corner: UVec2,
        first_group: u32,
        group_step: u32,
        photons: u32,
        room_count: u32,
        mean_light: f32,
        samples: u32,
        is_moving: u32,
        tail_bounces: i32,
        slots: u32,
        starts_paths: u32,
        keeps_paths: u32,
        _padding: u32,
    }

    pub struct Resolve {
        size: UVec2,
        samples: f32,
        spacing: i32,
        is_last: u32,
        other_weight: f32,
        own_weight: f32,
        tolerance: f32,
    }

    pub struct Reprojection {
        earlier_clip_from_world: Mat4,
        offset_change: Vec2,
        samples: f32,
        has_history: u32,
    }

    pub struct Detail {
        normal_scale: f32,
        occlusion: f32,
        metallic: f32,
        roughness: f32,
        coat: f32,
        coat_roughness: f32,
        iridescence: f32,
        film_nm: f32,
        film_ior: f32,
        anisotropy: f32,
        grain_radians: f32,
    }

    pub struct ShowpieceUniforms {
        eye: Vec3,
        _padding: u32,
        weights: Vec3,
        _end: u32,
    }

    pub struct ForwardUniforms {
        eye: Vec4,
        exposure: f32,
        tone_map: u32,
        _padding: [u32; 2],
    }

    pub struct Post {
        background: Vec4,
        bloom_window: Vec4,
        size: UVec2,
        bloom_size: UVec2,
        exposure: f32,
        bloom: f32,
        samples: f32,
        tone_map: u32,
        film_has_background: u32,
        glints: f32,
        has_backdrop: u32,
        dither: f32,
    }
}
