"""The studies of `cgp study`, and how CGP's results are shown."""

# These are the stable names by which run folders know the systems and their layouts.
RUN = "cgp/run"
ACE = "cgp/ace"
STANDARD = "cgp/layout/standard"
ACE_LAYOUT = "cgp/layout/ace"

STUDIES = {
    "constraints": "cgp.studies.multiplexer:CONSTRAINTS",
    "ams": "cgp.studies.multiplexer:AMS",
    "ams-readings": "cgp.studies.multiplexer:AMS_READINGS",
    "acgp": "cgp.studies.multiplexer:ACGP",
    "ace": "cgp.studies.ace:STUDY",
    "size-fair": "cgp.studies.size_fair:STUDY",
}
