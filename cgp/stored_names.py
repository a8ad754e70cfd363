"""The stable names by which run folders refer to this package. See `pushgp.stored_names`."""

NAMES = {
    "cgp/run": "cgp.run:Run",
    "cgp/table-run": "cgp.learn.searches:TreeTableRun",
    "cgp/ace": "cgp.ace_experiment:Ace",
    "cgp/ace-trial": "cgp.ace_experiment:trial",
    "cgp/read-formula": "cgp.learn.model:loads",
    "cgp/layout/standard": "cgp.studies.standard:LAYOUT",
    "cgp/layout/ace": "cgp.studies.ace:LAYOUT",
    "cgp/layout/ams": "cgp.studies.multiplexer:AMS_LAYOUT",
    "cgp/layout/size-fair": "cgp.studies.size_fair:LAYOUT",
    "cgp/data/problem": "cgp.problems:Problem",
    "cgp/data/constraints": "cgp.constraints.rules:Constraints",
    "cgp/data/function": "cgp.trees.functions:Function",
    "cgp/functions/trees": "cgp.trees.functions",
}
