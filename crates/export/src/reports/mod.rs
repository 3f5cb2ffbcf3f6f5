//! Sheets, plots and tables of measures.

pub mod comparison;
pub mod curves;
mod diagram;
pub mod drawing;
pub mod error_plot;
mod flow;
pub mod heat_map;
mod pdf;
pub mod quote;
pub mod report;
pub mod sheet;
mod tiers;
