//! Saving and loading models, and exporting rankings and reports.

mod bad_files;
mod exports;
mod files;
mod mutations;
mod own_parts;
mod own_types;
mod round_trip;
mod samples;
mod zoo;
