//! Parsers for a value that is one of a few names. Help and completions list the names, and each is accepted however
//! people type it.

use clap::builder::{NonEmptyStringValueParser, PossibleValue, TypedValueParser};
use gemcube_operations::options::{Item, Kind};

#[derive(Clone)]
pub struct Names<Parser>(Vec<(String, String)>, Parser);

/// The parser for a command's own flag, which checks the name at once.
pub fn one_of<T: Item + Clone + Send + Sync + 'static>() -> impl TypedValueParser<Value = T> {
    let names = if let Kind::OneOf(names) = T::kind() { names } else { Vec::new() };
    Names(names, NonEmptyStringValueParser::new().try_map(|word| T::parse(&word)))
}

/// The parser for a setting's flag. The value is checked later, when it is laid over a preset.
pub fn listed(names: Vec<(String, String)>) -> impl TypedValueParser<Value = String> {
    Names(names, NonEmptyStringValueParser::new())
}

impl<Parser: TypedValueParser> TypedValueParser for Names<Parser> {
    type Value = Parser::Value;

    fn parse_ref(
        &self,
        command: &clap::Command,
        flag: Option<&clap::Arg>,
        word: &std::ffi::OsStr,
    ) -> Result<Self::Value, clap::Error> {
        self.1.parse_ref(command, flag, word)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        let possible = |(name, about): &(String, String)| {
            if about.is_empty() { PossibleValue::new(name) } else { PossibleValue::new(name).help(about) }
        };
        Some(Box::new(self.0.iter().map(possible)))
    }
}
