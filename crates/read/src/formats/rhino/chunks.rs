//! The nested chunks that a Rhino file is made of. Each has a type and a length, so what is not needed is passed over.

use crate::{file::printable, limits};
use anyhow::{Context, Result, ensure};
use flate2::{Crc, bufread::ZlibDecoder};
use std::io::Read;

/// Flags of a chunk's type: it holds only a number, or it ends with a checksum.
const IS_SHORT: u32 = 0x8000_0000;
const HAS_CHECKSUM: u32 = 0x8000;
const CLASS_ID: u32 = 0x2_fffb;
const CLASS_DATA: u32 = 0x2_fffc;
const USER_DATA: u32 = 0x2_7ffd;

pub(super) type Uuid = [u8; 16];

/// A cursor over one chunk's contents.
pub(super) struct Chunk<'a> {
    pub code: u32,
    /// The number that a short chunk holds.
    pub value: u64,
    /// The file's version: 2 to 5, and then 50, 60 and so on.
    pub archive: u32,
    rest: &'a [u8],
    stored_checksum: Option<u32>,
    /// A checksum covers a chunk's own bytes, and not the chunks within it.
    checksum: Crc,
}

/// An object of one of Rhino's classes.
pub(super) struct Class<'a> {
    /// The first four bytes of the class's identifier, which tell apart all that is read here.
    pub id: u32,
    pub data: Chunk<'a>,
    user_data: Vec<Chunk<'a>>,
}

impl<'a> Chunk<'a> {
    pub fn new(rest: &'a [u8], archive: u32) -> Self {
        Self { code: 0, value: 0, archive, rest, stored_checksum: None, checksum: Crc::new() }
    }

    /// Another cursor at the same place.
    pub fn again(&self) -> Self {
        Self { code: self.code, stored_checksum: self.stored_checksum, ..Self::new(self.rest, self.archive) }
    }

    pub fn peek(&self) -> Option<u8> {
        self.rest.first().copied()
    }

    fn split_off(&mut self, count: u64) -> Result<&'a [u8]> {
        self.rest.split_off(..usize::try_from(count)?).context("it ends too soon")
    }

    pub fn bytes(&mut self, count: u64) -> Result<&'a [u8]> {
        self.split_off(count).inspect(|bytes| self.checksum.update(bytes))
    }

    pub fn skip(&mut self, count: u64) -> Result<()> {
        self.bytes(count).map(drop)
    }

    pub fn read<T: bytemuck::Pod>(&mut self) -> Result<T> {
        self.bytes(size_of::<T>() as u64).map(bytemuck::pod_read_unaligned)
    }

    pub fn flag(&mut self) -> Result<bool> {
        Ok(self.read::<u8>()? != 0)
    }

    /// A major and a minor version, which share one byte.
    pub fn version(&mut self) -> Result<(u8, u8)> {
        self.read::<u8>().map(|byte| (byte >> 4, byte & 15))
    }

    /// A count, and then that many items.
    pub fn list<T: bytemuck::Pod>(&mut self) -> Result<Vec<T>> {
        let count = self.read::<u32>()?;
        self.bytes(u64::from(count) * size_of::<T>() as u64).map(bytemuck::pod_collect_to_vec)
    }

    pub fn text(&mut self) -> Result<String> {
        Ok(printable(String::from_utf16_lossy(&self.list()?).trim_end_matches('\0')))
    }

    pub fn chunk(&mut self) -> Result<Self> {
        let number = |bytes: &[u8]| bytes.iter().rev().fold(0, |sum, &byte| sum << 8 | u64::from(byte));
        let code = number(self.split_off(4)?) as u32;
        let value = number(self.split_off(if self.archive < 50 { 4 } else { 8 })?);
        let mut rest = self.split_off(if code & IS_SHORT == 0 { value } else { 0 })?;
        let last_four = rest.len().checked_sub(4).filter(|_| code & HAS_CHECKSUM != 0);
        let stored_checksum = last_four.and_then(|start| rest.split_off(start..)).map(|bytes| number(bytes) as u32);
        Ok(Self { code, value, stored_checksum, ..Self::new(rest, self.archive) })
    }

    /// A chunk that starts with a major and a minor version, and that minor version.
    pub fn versioned(&mut self) -> Result<(Self, u32)> {
        let mut chunk = self.chunk()?;
        let [_, minor] = chunk.read::<[u32; 2]>()?;
        Ok((chunk, minor))
    }

    /// All the chunks that are left.
    pub fn chunks(mut self) -> Result<Vec<Self>> {
        std::iter::from_fn(|| self.peek().map(|_| self.chunk())).collect()
    }

    pub fn class(&mut self) -> Result<Class<'a>> {
        let mut class = Class { id: 0, data: Self::new(&[], self.archive), user_data: Vec::new() };
        for mut chunk in self.chunk()?.chunks()? {
            match chunk.code {
                CLASS_ID => class.id = chunk.read()?,
                CLASS_DATA => class.data = chunk,
                USER_DATA => class.user_data.push(chunk),
                _ => {}
            }
        }
        Ok(class)
    }

    /// A buffer that may be compressed.
    pub fn buffer<T: bytemuck::Pod>(&mut self) -> Result<Vec<T>> {
        let Some((size, is_deflated, mut stored)) = self.stored_buffer()? else { return Ok(Vec::new()) };
        let mut bytes = Vec::new();
        if is_deflated {
            // No buffer holds more than three doubles for each corner of each triangle.
            limits::TRIANGLES.check(size / 72)?;
            // zlib has a checksum of its own.
            ZlibDecoder::new(stored).take(size + 1).read_to_end(&mut bytes)?;
            stored = &bytes;
        }
        ensure!(stored.len() as u64 == size && stored.len() % size_of::<T>() == 0, "a buffer has the wrong size");
        Ok(bytemuck::pod_collect_to_vec(stored))
    }

    pub fn skip_buffer(&mut self) -> Result<()> {
        self.stored_buffer().map(drop)
    }

    fn stored_buffer(&mut self) -> Result<Option<(u64, bool, &'a [u8])>> {
        let size @ 1.. = u64::from(self.read::<u32>()?) else { return Ok(None) };
        self.skip(4)?;
        let is_deflated = self.flag()?;
        Ok(Some((size, is_deflated, if is_deflated { self.chunk()?.rest } else { self.bytes(size)? })))
    }

    /// Checks the chunk against its checksum. What is left of it must hold no further chunk.
    pub fn verify(mut self) -> Result<()> {
        self.checksum.update(self.rest);
        ensure!(self.stored_checksum.is_none_or(|stored| stored == self.checksum.sum()), "its checksum is wrong");
        Ok(())
    }
}

impl<'a> Class<'a> {
    /// The data that a class of this id has attached to the object.
    pub fn attached(&self, id: u32) -> Option<Chunk<'a>> {
        self.user_data.iter().map(Chunk::again).find_map(|mut data| {
            data.version().ok().filter(|version| version.0 == 2)?;
            (data.chunk().ok()?.read::<u32>().ok()? == id).then(|| data.chunk().ok())?
        })
    }
}
