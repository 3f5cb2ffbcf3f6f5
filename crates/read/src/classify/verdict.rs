//! What a solid can be found to be.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Verdict {
    Stone,
    /// A stone that is cut like a gem, so its material is evidence for other solids too.
    CutStone,
    /// The solid could be a stone, but nothing says so.
    Unmarked,
    /// A pearl, or a pane of blended glass. The user can still make it a stone.
    OtherPart,
    Metal,
    Backdrop,
    NoVolume,
    /// The solid has more triangles than a bake takes.
    TooFine,
}

impl Verdict {
    pub fn is_stone(self) -> bool {
        matches!(self, Self::Stone | Self::CutStone)
    }

    pub fn may_be_stone(self) -> bool {
        self.is_stone() || matches!(self, Self::Unmarked | Self::OtherPart)
    }
}
