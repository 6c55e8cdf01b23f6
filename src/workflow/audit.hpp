#pragma once

#include "report/audit_report.hpp"
#include "workflow/verify.hpp"

namespace ruleveil {

// Looks for the secrets in releases, whichever tool made them. The reports are written whatever it finds. Collective.
AuditReport run_audit(Runtime& runtime, const VerifyJob& job);

}  // namespace ruleveil
