use gemcube_model::{ErrorKind, KindedError};
use std::fmt;

/// Why something could not be read or drawn. Its text names the file or the setting, and the cause.
#[derive(Debug)]
pub struct Error {
    kind: ErrorKind,
    cause: anyhow::Error,
}

impl Error {
    /// What went wrong, for a program to act on.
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

/// Keeps anyhow out of the API, where a `From` would put it. An error that states no kind is of the `usual` one.
pub fn public<T>(usual: ErrorKind, work: impl FnOnce() -> anyhow::Result<T>) -> Result<T, Error> {
    work().map_err(|cause| {
        let stated = cause.chain().find_map(|link| {
            link.downcast_ref::<KindedError>().map(|error| error.kind).or(link.downcast_ref::<Error>().map(Error::kind))
        });
        Error { kind: stated.unwrap_or(usual), cause }
    })
}
