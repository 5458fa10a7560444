//! A reader for each format of input.

pub mod bcgame;
mod finish;
pub mod gather;
pub mod housebets;
pub mod lines;
pub mod liqd;
pub mod native;
mod pairs;
pub mod read;
pub mod records;
pub mod sheet;
pub mod sniff;
pub mod stake;
pub mod stake_api;
mod stake_baccarat;
pub mod text;
