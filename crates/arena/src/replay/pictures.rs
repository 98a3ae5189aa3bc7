//! A replay's pictures. Each moment holds only the layers that changed, so a picture is found by looking back.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tickwright_runtime::picture::Picture;

/// One viewer's picture after a moment that changed it. This is part of the stored format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Drawn {
    /// The seat that sees it, or `None` for a spectator.
    pub viewer: Option<usize>,
    /// A layer that is as it was has its name here, and no shapes.
    pub picture: Picture,
    /// The places of those layers.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub same: Vec<usize>,
}

impl Drawn {
    /// Gives `None` if nothing has changed.
    pub fn of(viewer: Option<usize>, before: Option<&Picture>, now: &Picture) -> Option<Self> {
        if before == Some(now) {
            return None;
        }
        let mut drawn = Self { viewer, picture: now.clone(), same: Vec::new() };
        for (place, layer) in drawn.picture.layers.iter_mut().enumerate() {
            let old =
                before.and_then(|before| before.layers.iter().find(|old| old.name == layer.name));
            if old == Some(layer) {
                layer.shapes = Arc::default();
                drawn.same.push(place);
            }
        }
        Some(drawn)
    }
}

/// Puts a viewer's latest picture together from what some moments drew, the latest first.
pub(super) fn latest<'a>(
    moments: impl Iterator<Item = &'a [Drawn]>,
    viewer: Option<usize>,
) -> Option<Picture> {
    let mut drawings =
        moments.filter_map(|moment| moment.iter().find(|drawn| drawn.viewer == viewer));
    let last = drawings.next()?;
    let mut picture = last.picture.clone();
    let mut missing: Vec<_> =
        last.same.iter().copied().filter(|&place| place < picture.layers.len()).collect();
    while !missing.is_empty()
        && let Some(earlier) = drawings.next()
    {
        missing.retain(|&place| {
            let layer = &mut picture.layers[place];
            let found = earlier.picture.layers.iter().position(|old| old.name == layer.name);
            match found.filter(|found| !earlier.same.contains(found)) {
                Some(found) => layer.shapes = earlier.picture.layers[found].shapes.clone(),
                None => return true,
            }
            false
        });
    }
    Some(picture)
}
