//! Timestamps around the passes of a frame.

/// The query set and first index at which a frame's passes write their timestamps, if the frame is timed.
#[derive(Clone, Copy)]
pub struct Timestamps<'a>(pub Option<(&'a wgpu::QuerySet, u32)>);

/// The timestamps at the start and the end of one pass, as indices within the frame's.
#[derive(Clone, Copy)]
pub struct PassTimestamps<'a>(Timestamps<'a>, [Option<u32>; 2]);

impl<'a> Timestamps<'a> {
    pub const NONE: Self = Self(None);
    pub const PER_FRAME: u32 = 4;

    pub fn frame_start(self) -> PassTimestamps<'a> {
        PassTimestamps(self, [Some(0), None])
    }

    pub fn shading(self) -> PassTimestamps<'a> {
        PassTimestamps(self, [Some(1), Some(2)])
    }

    pub fn shading_start(self) -> PassTimestamps<'a> {
        PassTimestamps(self, [Some(1), None])
    }

    pub fn shading_end(self) -> PassTimestamps<'a> {
        PassTimestamps(self, [None, Some(2)])
    }

    pub fn frame_end(self) -> PassTimestamps<'a> {
        PassTimestamps(self, [None, Some(3)])
    }
}

impl<'a> PassTimestamps<'a> {
    pub fn render(self) -> Option<wgpu::RenderPassTimestampWrites<'a>> {
        let Self(Timestamps(queries), [start, end]) = self;
        queries.map(|(query_set, first)| wgpu::RenderPassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: start.map(|index| first + index),
            end_of_pass_write_index: end.map(|index| first + index),
        })
    }

    pub fn compute(self) -> Option<wgpu::ComputePassTimestampWrites<'a>> {
        let wgpu::RenderPassTimestampWrites { query_set, beginning_of_pass_write_index, end_of_pass_write_index } =
            self.render()?;
        Some(wgpu::ComputePassTimestampWrites { query_set, beginning_of_pass_write_index, end_of_pass_write_index })
    }
}
