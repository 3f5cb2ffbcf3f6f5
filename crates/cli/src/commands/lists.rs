use crate::terminal::say;
use anyhow::Result;
use gemcube_operations::listings::Listing;

#[derive(clap::Args)]
pub struct Args {
    /// Prints the list as one JSON object
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, listing: &Listing) -> Result<()> {
        if self.json {
            return say::json(&listing.json);
        }
        listing.lines.iter().for_each(say::result);
        listing.footnote.iter().for_each(say::status);
        Ok(())
    }
}
