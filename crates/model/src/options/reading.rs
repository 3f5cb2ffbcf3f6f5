use super::{EngravingFont, FingerSize, KnownSize, PieceKind, Units, field::options, values::PartChoice};
use glam::DVec3;

options! {
    /// Which parts of a model are stones, and what is changed in the model. A part is `centre`, `sides`, `head`,
    /// `band`, or a name or number from the scene's list.
    pub struct Reading {
        /// Treats a part as a stone
        stone: Vec<String> = Vec::new() => Parts.takes("PART");
        /// Treats a part as not a stone
        not_stone: Vec<String> = Vec::new() => Parts.takes("PART");
        /// Puts a built-in cut, a design or a model's stone in a stone's place, at the same weight
        part_cut: Vec<PartChoice<String>> = Vec::new() => Parts.takes("PART=CUT");
        /// Gives each of a part's stones this weight
        part_carat: Vec<PartChoice<f64>> = Vec::new() => Parts.takes("PART=CT").within(1e-4, 1e4);
        /// Gives each of a part's stones this length. It wins over a weight
        part_size: Vec<PartChoice<f64>> = Vec::new() => Parts.takes("PART=MM").within(0.3, 100.0);
        /// Resizes a ring to US8, UKP, ISO57, JP16, HK17 or 18.1mm. The head and the stones keep their size
        ring_size: Option<FingerSize> = None => Parts.takes("SIZE");
        /// Leaves out a part, a piece (piece1, piece2…) or the `floor`, from pictures, weights and exports
        hide: Vec<String> = Vec::new() => Parts.takes("PART");
        /// Brings in another file at its true size. Rings stack on one finger, and other pieces stand side by side
        add: Vec<String> = Vec::new() => Parts.takes("FILE");
        /// Moves a piece by millimetres to the right, up and to the front: piece2=0,0,3
        move_piece: Vec<PartChoice<DVec3>> = Vec::new() => Parts.takes("PIECE=X,Y,Z").within(-1e3, 1e3);
        /// The file's unit, for sizes and weights. By default it is the one that the file states, or a guess
        units: Option<Units> = None => Parts;
        /// Tells the scale from one known size: bore=US7, bore=17.3mm, centre=6.5mm or length=42mm
        scale_to: Option<KnownSize> = None => Parts.takes("WHAT=SIZE");
        /// What the piece is, which decides its pose and the guess at its unit. By default it is told from its shape and names
        kind: Option<PieceKind> = None => Parts;
        /// Makes a pair of one earring. By default a picture stands two side by side; `false` leaves them as they lie
        pair: Option<bool> = None => Parts;
        /// One of a glTF's sets of materials, which `inspect` lists
        variant: Option<String> = None => Parts.takes("NAME");
        /// Rounds coarse metal, and keeps its edges that are sharper than 35°
        smooth: bool = false => Parts;
        /// Keeps the facets of metal that a file shades flat. By default only its edges that are sharper than 35° stay
        keep_facets: bool = false => Parts;
        /// Rounds the metal's edges by this radius, also where solids meet; try 0.08. It changes the shading, and no weight
        round_edges: f64 = 0.0 => Parts.takes("MM").within(0.0, 1.0).slider(0.0, 0.3, 2);
        /// Cuts a line of text inside a ring's band
        engrave: Option<String> = None => Parts.takes("TEXT");
        /// The engraving's face
        engrave_font: EngravingFont = EngravingFont::Plain => Parts;
        /// The height of the engraving's capitals. By default they are as large as suits the band
        engrave_size: Option<f64> = None => Parts.takes("MM").within(0.3, 10.0).slider(0.5, 3.0, 1);
        /// Draws the stylised iolite of the `pleochroic` preset in place of the input
        showpiece: bool = false => Tracing.hidden();
    }
}
