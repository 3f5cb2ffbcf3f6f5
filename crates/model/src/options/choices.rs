//! The settings that are one of a few names.

use crate::choice;

choice! {
    /// What the picture shows: the stone as it looks, or a map of its light.
    pub enum Mode {
        /// The stone as it looks
        #[default]
        Beauty,
        /// Where its light comes from (ASET): blue overhead, red from 45 to 75 degrees, green lower, black none
        LightReturn,
        /// White where you see straight through it
        Window,
    }
}

impl Mode {
    /// Whether the picture is a measurement map, which is drawn with parallel rays and without post-processing.
    pub fn measures(self) -> bool {
        self != Self::Beauty
    }
}

choice! {
    /// How a ray inside a stone finds the next facet.
    pub enum Tracer {
        /// `baked`; `exact` for a shape whose bake fails its test; `sdf` for a cut with no bake
        #[default]
        Auto,
        /// Walks a cubemap of facet numbers: true hits, at a cost that ignores the facet count
        Baked,
        /// Walks the cubemap of normals and distances alone
        Distance,
        /// One fetch a bounce, wherever the ray is: the classic trick
        Cheap,
        /// Sphere-traces the half-spaces of a cut, or of a mesh's hull
        Sdf,
        /// A triangle BVH: the ground truth, for any shape
        Exact,
    }
}

choice! {
    /// What light meets after it leaves a stone or the metal.
    pub enum Surroundings {
        /// The room alone
        None,
        /// The piece too, from data baked once: real time, with no noise
        Baked,
        /// The piece too, by path tracing to any depth, with caustics: the true picture
        #[default]
        Traced,
    }
}

choice! {
    /// How dispersion is traced.
    pub enum Fire {
        /// One path inside the stone; red, green and blue split at each exit
        #[default]
        Exit,
        /// Three whole paths, split where light enters
        Rgb,
        /// Three whole paths whose wavelengths change with each sample, so flashes are rainbows
        Spectral,
    }
}

choice! {
    /// The tone mapping: how linear light is fitted to a display.
    pub enum ToneMap {
        /// As a product photograph: deep darks, and highlights that pale to pure white
        #[default]
        Studio,
        /// Keeps colours true until near white
        Neutral,
        /// More contrast, like film
        Filmic,
        /// Cuts off at white
        Clip,
    }
}

choice! {
    /// The kind of shader that draws a frame.
    pub enum ShadingPath {
        /// `compute` on a GPU, and the faster kind for each step in software
        #[default]
        Auto,
        /// Compute shaders, which also rasterise plain surfaces
        Compute,
        /// Fragment shaders, as in a game engine or a browser
        Fragment,
    }
}

choice! {
    /// A standard camera position, worked out from the subject's shape.
    pub enum View {
        /// Three quarters, from above
        #[default]
        Hero,
        /// Onto the table, or a ring's head
        Top,
        /// Level: a stone's long side, or through a ring
        Front,
        /// Level: a stone's end, or a ring edge on
        Side,
        /// Close on the centre stone and its setting
        Head,
        /// From above and in front: the table faces the lens, and the shank closes below
        Bridal,
        /// Three quarters, of a ring that leans
        Leaning,
        /// Three quarters, of a ring that lies on its side
        Lying,
        /// Square on and without perspective, with the sizes marked on a picture
        Dimensions,
    }
}

choice! {
    /// The length of a file's unit.
    pub enum Units {
        /// Millimetres
        #[default]
        Mm,
        /// Centimetres
        Cm,
        /// Metres
        M,
        /// Inches
        In,
    }
}

choice! {
    /// What a piece is. That decides its pose, and which sizes are plausible.
    pub enum PieceKind {
        /// Stands on its shank, and has a ring size
        Ring,
        /// A bangle, a cuff or a line of links
        Bracelet,
        /// Hangs with its pendant below
        Necklace,
        /// Hangs from its bail
        Pendant,
        /// Hang from their hooks or posts, side by side
        Earrings,
        /// Stands with twelve at the top
        Watch,
        /// Loose stones
        Stone,
        /// Lies with its stones up
        #[default]
        Other,
    }
}

impl Units {
    /// The unit's length in millimetres.
    pub fn mm(self) -> f64 {
        match self {
            Self::Mm => 1.0,
            Self::Cm => 10.0,
            Self::M => 1000.0,
            Self::In => 25.4,
        }
    }
}

choice! {
    /// How a ring rests.
    pub enum Stance {
        /// On its shank, with its head up
        #[default]
        Stand,
        /// On its side, with its head to the front
        Lie,
        /// On its shank, tipped back and to one side
        Lean,
    }
}

choice! {
    /// How a metal's surface is worked.
    pub enum Finish {
        /// A mirror
        #[default]
        Polished,
        /// An even, soft sheen
        Satin,
        /// Fine lines around the ring
        Brushed,
        /// Polished dents
        Hammered,
        /// A matt grain
        Sandblasted,
    }
}

choice! {
    /// A bundle of settings that trades time for beauty.
    pub enum Quality {
        /// 4 samples, baked surroundings and no occlusion
        Draft,
        /// The defaults: traced until clean, with exit fire
        #[default]
        Standard,
        /// Traced until clean, with 12 bounces and spectral fire
        High,
        /// 512 samples everywhere, with 24 bounces and spectral fire
        Final,
    }
}

choice! {
    /// The face that an engraving is cut in.
    pub enum EngravingFont {
        /// Upright block letters
        #[default]
        Plain,
        /// Joined, slanted handwriting
        Script,
    }
}
