//! Users' programs. A broken edit leaves the last good one in use.

use super::Resources;
use crate::device::{BuildError, Device, ProgramId};
use crate::shaders::{location, user};
use glisk_paint::list::{ShaderSource, Version};
use glisk_paint::{Error, Result, warn};

#[derive(Default)]
pub(super) struct UserProgram {
    /// The newest source that was tried.
    revision: usize,
    good: Option<ProgramId>,
    declared: Vec<String>,
    error: String,
}

impl UserProgram {
    pub fn delete(self, device: &mut Device) {
        self.good.into_iter().for_each(|id| device.delete_program(id));
    }
}

impl Resources {
    /// Uses a user's program, and gives the uniforms that it has ever declared.
    pub fn use_shader(
        &mut self,
        device: &mut Device,
        source: &Version<ShaderSource>,
        usage: user::Usage,
    ) -> Result<&[String]> {
        let program = self.programs.entry((source.id, usage), source, UserProgram::default);
        if std::mem::replace(&mut program.revision, source.revision) != source.revision {
            let built = build(device, source, usage);
            source.report(built.clone().err());
            match built {
                Ok(id) => {
                    program.good.replace(id).into_iter().for_each(|old| device.delete_program(old));
                    // An edit that drops a uniform must not stop the program that still sets it.
                    program.declared.extend(user::declared_uniforms(&source.files));
                    program.declared.sort();
                    program.declared.dedup();
                }
                Err(error) if program.good.is_some() => {
                    warn(format_args!("{error}\nThe last good shader stays in use."))
                }
                Err(error) => program.error = error,
            }
        }
        device.use_program(program.good.ok_or_else(|| Error::Shader(program.error.clone()))?);
        Ok(&program.declared)
    }
}

fn build(
    device: &mut Device,
    source: &ShaderSource,
    usage: user::Usage,
) -> Result<ProgramId, String> {
    let files = &source.files;
    let stages = user::source(files, usage, &device.capabilities)?;
    let attributes = if files.len() == 1 { location::NAMES } else { &[] };
    device.build_program(&stages, attributes).map_err(|BuildError { stage, log }| {
        let file = match stage {
            Some(stage) => files[stage.min(files.len() - 1)].name.clone(),
            None => files.iter().map(|file| &*file.name).collect::<Vec<_>>().join(" and "),
        };
        user::name_places(&log, &file)
    })
}
