use gemcube_model::{ErrorKind, KindedError};
use std::fmt;

/// The error of a read or a draw that failed. Its text names the file or the setting, and the cause.
#[derive(Debug)]
pub struct Error {
    kind: ErrorKind,
    cause: anyhow::Error,
}

impl Error {
    /// The kind of failure, for a program to act on.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:#}", self.cause)
    }
}

impl std::error::Error for Error {}

/// Runs `work`, and turns its failure into the public [`Error`], of the `usual` kind unless the cause states one. A
/// `From` conversion would put anyhow in the API.
pub fn public<T>(usual: ErrorKind, work: impl FnOnce() -> anyhow::Result<T>) -> Result<T, Error> {
    work().map_err(|cause| {
        let stated = cause.chain().find_map(|link| {
            link.downcast_ref::<KindedError>().map(|error| error.kind).or(link.downcast_ref::<Error>().map(Error::kind))
        });
        Error { kind: stated.unwrap_or(usual), cause }
    })
}
