//! The name of the processor that a result was measured on.

use sysinfo::{CpuRefreshKind, RefreshKind, System};

/// The processor's name. Virtual machines often give a vague one, so on x86 the model's numbers go with it.
pub fn cpu_name() -> String {
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
    let brand = system.cpus().first().map(|cpu| cpu.brand().trim());
    let name = match brand {
        Some("") | None => format!("unknown {}", std::env::consts::ARCH),
        Some(brand) => brand.to_owned(),
    };
    #[cfg(target_arch = "x86_64")]
    if let Some(info) = raw_cpuid::CpuId::new().get_feature_info() {
        let (family, model) = (info.family_id(), info.model_id());
        return format!("{name} (family {family}, model {model})");
    }
    name
}
