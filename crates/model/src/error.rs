//! Errors that a program can tell apart.

/// What went wrong, for a program to act on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// No file, built-in cut, room, preset or part has that name.
    NotFound,
    /// The system would not read a file.
    Io,
    /// A file is damaged, is in an unsupported format, or holds nothing to draw.
    BadFile,
    /// A setting or an argument is unknown, out of range, or does not suit the scene.
    BadValue,
    /// A file or a scene exceeds one of gemcube's limits, or one of the GPU's.
    TooLarge,
    /// There is no GPU adapter, or it cannot be opened.
    NoAdapter,
    /// The device is gone, as after a driver's reset. A new renderer on a new device can go on with the same scenes.
    DeviceLost,
    /// The device refused some work.
    Gpu,
    /// The job was cancelled, and has left no unfinished file.
    Cancelled,
}

/// An error message with its kind. Anywhere in an error's chain of causes, it decides the kind of the whole error.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct KindedError {
    pub kind: ErrorKind,
    pub message: String,
}

/// An `anyhow::Error` of this [`ErrorKind`].
#[macro_export]
macro_rules! error {
    ($kind:ident, $($message:tt)*) => {
        anyhow::Error::new($crate::KindedError { kind: $crate::ErrorKind::$kind, message: format!($($message)*) })
    };
}

/// Like `anyhow::ensure`, with an [`ErrorKind`] before the message.
#[macro_export]
macro_rules! require {
    ($condition:expr, $($error:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::error!($($error)*));
        }
    };
}
