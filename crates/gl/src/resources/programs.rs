//! Built-in and users' programs, each compiled on first use.

use super::Resources;
use crate::device::{BuildError, Device, ProgramId, ProgramInterface, Stage};
use crate::shaders::{INTERFACE, Variant, user};
use glisk_core::warn;
use glisk_paint::list::{CompileResult, ShaderSource, Version};
use glisk_paint::{Error, Result};
use rustc_hash::FxHashMap;

/// If an edit to its source does not compile, the last version that did stays in use.
#[derive(Default)]
pub(super) struct UserProgram {
    /// Of the newest source that was tried.
    revision: usize,
    last_good: Option<ProgramId>,
    /// The uniforms of every version so far, so that removing one does not break code that sets it.
    declared_uniforms: Vec<String>,
    /// Why there is no good version.
    error: String,
}

impl UserProgram {
    pub fn delete(self, device: &mut Device) {
        self.last_good.into_iter().for_each(|id| device.delete_program(id));
    }
}

#[derive(Default)]
pub struct BuiltInPrograms(FxHashMap<Variant, ProgramId>);

impl BuiltInPrograms {
    pub fn use_program(&mut self, device: &mut Device, variant: Variant) -> Result<()> {
        let id = match self.0.get(&variant) {
            Some(&id) => id,
            None => {
                let built = device.create_program(&variant.source(device), INTERFACE);
                let id = built.map_err(|BuildError { log, .. }| {
                    Error::Gl(format!(
                        "the GL driver ({}) refused the built-in shader ({variant}): {log}",
                        device.info.renderer
                    ))
                })?;
                self.0.insert(variant, id);
                id
            }
        };
        device.use_program(id);
        Ok(())
    }

    pub(super) fn delete_all(&mut self, device: &mut Device) {
        self.0.drain().for_each(|(_, id)| device.delete_program(id));
    }
}

impl Resources {
    /// Returns every uniform that the program has ever declared.
    pub fn use_user_program(
        &mut self,
        device: &mut Device,
        source: &Version<ShaderSource>,
        options: user::Options,
    ) -> Result<&[String]> {
        let program =
            self.user_programs.get_or_create((source.id, options), source, Default::default);
        if std::mem::replace(&mut program.revision, source.revision) != source.revision {
            let built = build_user_program(device, source, options);
            self.compile_results
                .push(CompileResult { shader_id: source.id, error: built.clone().err() });
            match built {
                Ok(id) => {
                    program
                        .last_good
                        .replace(id)
                        .into_iter()
                        .for_each(|old| device.delete_program(old));
                    program.declared_uniforms.extend(user::declared_uniforms(source));
                    program.declared_uniforms.sort();
                    program.declared_uniforms.dedup();
                }
                Err(error) if program.last_good.is_some() => {
                    warn(format_args!("{error}\nThe last good shader stays in use."))
                }
                Err(error) => program.error = error,
            }
        }
        device.use_program(program.last_good.ok_or_else(|| Error::Shader(program.error.clone()))?);
        Ok(&program.declared_uniforms)
    }
}

fn build_user_program(
    device: &mut Device,
    source: &ShaderSource,
    options: user::Options,
) -> Result<ProgramId, String> {
    let files = &source.files;
    let stages = user::source(source, options, device)?;
    // An effect is one file, and its vertex stage is ours. Otherwise the attributes are the user's.
    let attributes = if files.len() == 1 { INTERFACE.attributes } else { &[] };
    let built = device.create_program(&stages, ProgramInterface { attributes, ..INTERFACE });
    built.map_err(|BuildError { stage, log }| {
        let file = match stage {
            Some(Stage::Vertex) => files[0].name.clone(),
            Some(Stage::Fragment) => files[files.len() - 1].name.clone(),
            None => files.iter().map(|file| &*file.name).collect::<Vec<_>>().join(" and "),
        };
        user::locate_errors(&log, &file)
    })
}
