//! A project as an asset.

use std::path::{Path, PathBuf};

use bevy_asset::io::{AssetReaderError, Reader};
use bevy_asset::{Asset, AssetLoader, AssetPath, AssetServer, LoadContext};
use bevy_ecs::error::BevyError;
use bevy_reflect::TypePath;
use futures_lite::StreamExt;
use tickwright_runtime::{FileKind, Sources};

/// A project's trees and scripts.
///
/// It is loaded from a `.pack`, or from an empty file that ends in `.tickwright` and lies in the project's folder. In
/// the second case it is loaded again whenever one of those files changes, if Bevy is watching for changes.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct AiProject(pub Sources);

#[derive(TypePath)]
pub(crate) struct ProjectLoader(pub AssetServer);

impl AssetLoader for ProjectLoader {
    type Asset = AiProject;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> Result<AiProject, BevyError> {
        let own = context.path().clone();
        if own.path().extension().is_some_and(|extension| extension == "pack") {
            let mut bytes = Vec::new();
            reader.read_to_end(&mut bytes).await?;
            return Ok(AiProject(Sources::from_pack(&own.to_string(), bytes)?));
        }
        let folder = own.path().parent().unwrap_or(Path::new(""));
        let mut sources = Sources::new();
        for file in
            self.files_under(&own, ["trees", "scripts"].map(|top| folder.join(top)).into()).await?
        {
            let within = file.strip_prefix(folder)?.to_string_lossy().replace('\\', "/");
            if FileKind::of(&within).is_some() {
                let bytes = context
                    .read_asset_bytes(AssetPath::from(file).with_source(own.source().clone_owned()))
                    .await?;
                sources.insert(&within, bytes);
            }
        }
        Ok(AiProject(sources))
    }

    fn extensions(&self) -> &[&str] {
        &["tickwright", "pack"]
    }
}

impl ProjectLoader {
    async fn files_under(
        &self,
        project: &AssetPath<'_>,
        mut folders: Vec<PathBuf>,
    ) -> Result<Vec<PathBuf>, BevyError> {
        let reader = self.0.get_source(project.source())?.reader();
        let mut files = Vec::new();
        while let Some(folder) = folders.pop() {
            let entries: Vec<_> = match reader.read_directory(&folder).await {
                Err(AssetReaderError::NotFound(_)) => continue,
                listed => listed?.collect().await,
            };
            for entry in entries {
                let is_folder = reader.is_directory(&entry).await.unwrap_or(false);
                if is_folder { &mut folders } else { &mut files }.push(entry);
            }
        }
        Ok(files)
    }
}
