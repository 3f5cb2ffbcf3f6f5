//! Opens files that the tests write themselves, and checks the scenes that come out.

mod arranging;
mod awkward;
mod bad_input;
mod colours;
mod cut_names;
mod engraving;
mod exporters;
mod finding;
mod finishing;
mod formats;
mod game_gems;
mod materials;
mod meshes;
mod mutation;
mod pieces;
mod posing;
mod remaking;
mod rings;
mod rules;
mod sharing;
mod sizing;
mod solids;
mod trade_formats;
mod trade_writers;
mod weighing;
mod writers;
