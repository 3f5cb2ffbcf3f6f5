//! Reads accessors in place, whether interleaved, quantised or sparse. Nothing is allocated from a declared count.

use super::buffers::Buffers;
use super::document::item;
use anyhow::{Context, Result, bail, ensure};
use gltf::json::accessor::ComponentType;
use gltf::json::validation::Checked::Valid;

/// The limit on the elements of an accessor with no buffer view, which is all zeros but for its sparse values.
const MAX_UNBACKED: u64 = 1 << 20;

/// Elements of `N` numbers each.
pub(super) struct Accessor<'a, const N: usize> {
    pub count: usize,
    /// The dense elements. `None` means all zeros.
    dense: Option<Elements<'a>>,
    /// The rising indices of the elements that are replaced, their values, and how many there are.
    sparse: Option<(Elements<'a>, Elements<'a>, usize)>,
    kind: ComponentType,
    normalized: bool,
}

#[derive(Clone, Copy)]
struct Elements<'a> {
    bytes: &'a [u8],
    stride: usize,
    kind: ComponentType,
}

impl<'a, const N: usize> Accessor<'a, N> {
    pub fn open(buffers: &'a Buffers, index: usize) -> Result<Self> {
        let json = item(&buffers.document.accessors, index, "accessor")?;
        let open = || {
            let (Valid(kind), Valid(shape)) = (json.component_type, json.type_) else { bail!("its type is unknown") };
            let (kind, count) = (kind.0, json.count.0);
            ensure!(shape.multiplicity() == N, "it has {} numbers an element, not {N}", shape.multiplicity());
            let elements = |view: usize, offset: u64, count: u64, kind: ComponentType, width: usize| {
                let bytes = buffers.view(view)?;
                let stride = buffers.document.buffer_views[view].byte_stride.map(|stride| stride.0);
                Elements::new(bytes.get(offset as usize..).unwrap_or_default(), stride, count, kind, width)
            };
            let offset = json.byte_offset.map_or(0, |at| at.0);
            let dense = json.buffer_view.map(|view| elements(view.value(), offset, count, kind, N)).transpose()?;
            ensure!(dense.is_some() || count <= MAX_UNBACKED, "it counts {count} elements, and has no buffer view");
            let mut sparse = None;
            if let Some(json) = &json.sparse {
                let Valid(index_kind) = json.indices.component_type else { bail!("its sparse index type is unknown") };
                let (at, to, count) = (&json.indices, &json.values, json.count.0);
                let indices = elements(at.buffer_view.value(), at.byte_offset.0, count, index_kind.0, 1)?;
                let values = elements(to.buffer_view.value(), to.byte_offset.0, count, kind, N)?;
                sparse = Some((indices, values, count as usize));
            }
            Ok(Self { count: count as usize, dense, sparse, kind, normalized: json.normalized })
        };
        open().with_context(|| format!("accessor {index}"))
    }

    /// Tightly packed elements, as a decoder returns them.
    pub fn packed(bytes: &'a [u8], count: usize, kind: ComponentType, normalized: bool) -> Result<Self> {
        let dense = Some(Elements::new(bytes, None, count as u64, kind, N)?);
        Ok(Self { count, dense, sparse: None, kind, normalized })
    }

    /// One element, dequantised. `index` must be below the count.
    pub fn get(&self, index: usize) -> [f64; N] {
        let raw = self.replacement(index).or_else(|| Some(self.dense?.get(index))).unwrap_or([0.0; N]);
        match self.step() {
            step if self.normalized && step > 0.0 => raw.map(|value| (value * step).max(-1.0)),
            _ => raw,
        }
    }

    /// The spacing of the values that integers can stand for, or 0 for floats.
    pub fn step(&self) -> f64 {
        match (self.kind, self.normalized) {
            (ComponentType::F32, _) => 0.0,
            (ComponentType::I8, true) => 1.0 / 127.0,
            (ComponentType::U8, true) => 1.0 / 255.0,
            (ComponentType::I16, true) => 1.0 / 32767.0,
            (ComponentType::U16, true) => 1.0 / 65535.0,
            _ => 1.0,
        }
    }

    fn replacement(&self, index: usize) -> Option<[f64; N]> {
        let (indices, values, count) = self.sparse?;
        let (mut low, mut high) = (0, count);
        while low < high {
            let middle = low.midpoint(high);
            match (indices.get::<1>(middle)[0] as usize).cmp(&index) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Equal => return Some(values.get(middle)),
                std::cmp::Ordering::Greater => high = middle,
            }
        }
        None
    }
}

impl<'a> Elements<'a> {
    fn new(bytes: &'a [u8], stride: Option<usize>, count: u64, kind: ComponentType, width: usize) -> Result<Self> {
        let size = kind.size() * width;
        let stride = stride.filter(|&stride| stride != 0).unwrap_or(size);
        ensure!(stride >= size, "its elements of {size} bytes overlap at a stride of {stride}");
        let held = bytes.len().checked_sub(size).map_or(0, |rest| rest / stride + 1);
        ensure!(count <= held as u64, "it counts {count} elements, and its buffer view holds only {held}");
        Ok(Self { bytes, stride, kind })
    }

    fn get<const N: usize>(self, index: usize) -> [f64; N] {
        std::array::from_fn(|component| {
            let b = &self.bytes[index * self.stride + component * self.kind.size()..];
            match self.kind {
                ComponentType::I8 => (b[0] as i8).into(),
                ComponentType::U8 => b[0].into(),
                ComponentType::I16 => i16::from_le_bytes([b[0], b[1]]).into(),
                ComponentType::U16 => u16::from_le_bytes([b[0], b[1]]).into(),
                ComponentType::U32 => u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(),
                ComponentType::F32 => f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(),
            }
        })
    }
}
