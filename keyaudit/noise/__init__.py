"""Min-entropy of raw noise sources, by NIST SP 800-90B."""

from keyaudit.noise.assessment import assess_source
from keyaudit.noise.conditioning import conditioned_entropy
from keyaudit.noise.report import source_report
from keyaudit.noise.result import SourceAssessment

__all__ = ["SourceAssessment", "assess_source", "conditioned_entropy", "source_report"]
