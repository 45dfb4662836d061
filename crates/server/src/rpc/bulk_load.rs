//! Taking a client's HFiles into a table.
//!
//! The server reads them with its own rights, and the client could then read them from the table. So only files in the
//! embedded namespace, or in a folder that is set aside for it, are taken.

use std::fs;
use std::path::PathBuf;

use howdah_client::protocol::{BulkLoadRequest, BulkLoadResponse, Exception, FamilyPath, class};
use howdah_fs::{Namespace, Path, Resolver};
use howdah_store::{Custody, Error};

use super::{Result, Rpc, refusal};
use crate::Context;

/// The setting for the folder.
const STAGING: &str = "hbase.bulkload.staging.dir";

/// Where files may come from.
pub struct Sources {
    staging: Option<String>,
}

impl Sources {
    pub fn new(context: &Context) -> crate::Result<Self> {
        Ok(Self {
            staging: context
                .conf
                .get(STAGING)?
                .map(|folder| folder.trim().into())
                .filter(|folder: &String| !folder.is_empty()),
        })
    }
}

/// The call `BulkLoadHFile`. A file need not lie within the region, so the client never has to cut one.
pub fn load(rpc: &Rpc, request: BulkLoadRequest) -> Result<BulkLoadResponse> {
    let (region, home) = (rpc.region(&request.region)?, &rpc.context.options.home);
    let resolver = Resolver::at_home(&rpc.context.conf, home.clone()).map_err(Error::from)?;
    let resolved = |text: &str| resolver.resolve(text).ok().as_ref().and_then(real);
    let namespace = real(&Namespace::of(home).map_err(Error::from)?.files());
    let staging = rpc.sources.staging.as_deref().and_then(resolved);

    let (mut files, mut moved) = (Vec::new(), Vec::new());
    for FamilyPath { family, path } in &request.files {
        let is_in =
            |folder: &Option<PathBuf>, file: &PathBuf| folder.as_ref().is_some_and(|folder| file.starts_with(folder));
        // The answer is the same whether or not a file outside them exists.
        let Some(file) =
            resolved(path).filter(|file| file.is_file() && (is_in(&namespace, file) || is_in(&staging, file)))
        else {
            let message = format!(
                "{path} is not a file in the embedded namespace (hdfs:///), or in the folder that the server's {STAGING} \
                 names; put it there, or load it with `howdah hbase completebulkload`"
            );
            return Err(Exception::refusal(class::ACCESS_DENIED, message));
        };
        files.push((String::from_utf8_lossy(family).into_owned(), Path::on_disk(&file).map_err(Error::from)?));
        // As in HBase, files are moved from HDFS and copied from elsewhere.
        moved.extend((!request.copies && is_in(&namespace, &file)).then_some(file));
    }
    let custody = if moved.len() == files.len() { Custody::Given } else { Custody::Lent };
    region.with(rpc, |table| table.adopt(&files, custody))?;
    let left =
        |file: &PathBuf| fs::remove_file(file).err().filter(|_| file.exists()).map(|cause| (file.clone(), cause));
    match moved.iter().find_map(left) {
        Some((file, cause)) => {
            Err(refusal(format!("the files were loaded, but {} cannot be removed: {cause}", file.display())))
        }
        None => Ok(BulkLoadResponse { is_loaded: true }),
    }
}

/// Where a path leads on the local disk, through any links.
fn real(path: &Path) -> Option<PathBuf> {
    fs::canonicalize(path.local()?).ok()
}
