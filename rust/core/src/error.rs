use std::fmt;

/// Why a call gave no result.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Error {
    /// The runner's watcher asked to stop.
    Interrupted,
    /// The system refused an allocation.
    OutOfMemory,
    /// The input is refused, for the reason given.
    Invalid(String),
}

/// The result of a call that can be refused or interrupted.
pub type Result<T> = std::result::Result<T, Error>;

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Interrupted => "interrupted",
            Self::OutOfMemory => "not enough memory for dicecore's tables",
            Self::Invalid(reason) => reason,
        })
    }
}

impl std::error::Error for Error {}

impl From<std::collections::TryReserveError> for Error {
    fn from(_: std::collections::TryReserveError) -> Self {
        Self::OutOfMemory
    }
}

/// Returns [`Error::Invalid`] with the formatted reason unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($reason:tt)+) => {
        if !$condition {
            return Err($crate::Error::Invalid(format!($($reason)+)));
        }
    };
}
pub(crate) use ensure;
