//! `graph`: the position graph, as SVG or DOT.

use std::path::PathBuf;

use clap::Args;
use game_catalog::text::count;
use game_core::Error;
use serde_json::json;

use super::{Built, Request};
use crate::drawing::{Picture, write_dot, write_svg};
use crate::failure::Failure;
use crate::run::{OutputFile, has_extension};

#[derive(Args)]
#[command(about = None, long_about = None)]
pub(super) struct GraphArgs {
    /// The file to write: .svg, or .dot for Graphviz
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Refuse a game with more positions than this
    #[arg(long, value_name = "N", default_value_t = 200)]
    max_nodes: usize,
}

pub(super) fn run(request: &Request<'_>, args: &GraphArgs) -> Result<(), Failure> {
    let job = request.job;
    let path = args.output.display();
    let is_svg = has_extension(&args.output, "svg");
    if !(is_svg || has_extension(&args.output, "dot") || has_extension(&args.output, "gv")) {
        return Err(Failure::Usage(format!(
            "{path}: the format comes from the name; end it in .svg or .dot"
        )));
    }
    let file = OutputFile::new(&args.output, job)?;
    let Built { instance, heading, .. } = request.read(None)?;
    let diagram = instance.graph(args.max_nodes).map_err(|error| match error.cause() {
        Some(Error::TooMany { .. }) => {
            Failure::Limit(format!("{error}; use a smaller input, or raise --max-nodes"))
        }
        _ => error.into(),
    })?;
    let picture = Picture::new(&diagram, &heading);
    if is_svg && let Err(why) = picture.check_size() {
        return Err(Failure::Limit(format!("{why}; use a smaller input, or write a .dot file")));
    }
    file.write(
        job,
        |out| if is_svg { write_svg(&picture, out) } else { write_dot(&picture, out) },
    )?;

    let (nodes, edges) = (diagram.boxes.len(), diagram.edges.len());
    let report = json!({ "file": path.to_string(), "nodes": nodes, "edges": edges });
    job.report(&report, |out| {
        writeln!(out, "Wrote {path}: {} and {}.", count(nodes, "position"), count(edges, "move"))
    })
}
