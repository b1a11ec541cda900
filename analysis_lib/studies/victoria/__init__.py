"""Dey and others (2019): five models of house prices in Victoria."""

from analysis_lib.studies.victoria.claims import Findings
from analysis_lib.studies.victoria.encoding import StudyEncoder

__all__ = ["Findings", "StudyEncoder"]
