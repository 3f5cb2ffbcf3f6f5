//! Errors in the command line, and not in an input. They make the exit status 2.

use gemcube_operations::{Error, ErrorKind};

#[derive(Debug)]
pub struct Usage(Error);

impl std::fmt::Display for Usage {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(out)
    }
}

impl std::error::Error for Usage {}

/// Marks a bad value as a usage error. Use this before any input is opened, when the value must have been typed.
pub fn before_work(error: Error) -> anyhow::Error {
    if error.kind() == ErrorKind::BadValue { Usage(error).into() } else { error.into() }
}
