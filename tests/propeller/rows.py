"""Programs, and everything that each leaves behind. Stacks are written bottom first.

The values are those that Propeller (commit 847341e) gives. For vectors of Booleans and for
`:float_from_char`, they are what it gives once the two faults that the guide describes are mended.
"""

# ruff: noqa: E501 - one row a line

import re

# A row is a program, a bar, and what it leaves as `stack: literals`, separated by semicolons.
# `<n x>` stands for n copies of x with blanks between them, and `<n*x>` for n without blanks.
_SCALARS = r"""
7 2 :integer_add 7 2 :integer_subtract 7 2 :integer_mult | integer: 9 5 14
-7 2 :integer_quot -7 2 :integer_mod 7 -2 :integer_mod | integer: -3 1 -1
7 0 :integer_quot 7 0 :integer_mod | integer: 1 1
2000 2000 :integer_mult -1000000 :integer_dec 4 :integer_inc | integer: 1000000 -1000000 5
1 2 :integer_lt 2 2 :integer_lte 2 2 :integer_gt 1 2 :integer_gte | boolean: true true false false
1 2 :integer_min 1 2 :integer_max | integer: 1 2
true :integer_from_boolean -2.9 :integer_from_float \a :integer_from_char | integer: 1 -2 97
"-012" :integer_from_string "-2147483648" :integer_from_string | integer: -12 -1000000
"2147483648" :integer_from_string "1.5" :integer_from_string | string: "2147483648" "1.5"
1.5 2.0 :float_add 1.5 2.0 :float_subtract 1.5 2.0 :float_mult | float: 3.5 -0.5 3.0
1.0 3.0 :float_div -7.5 2.0 :float_quot -1.5 2.0 :float_mod | float: 0.3333333432674408 -3.0 0.5
5.0 0.0 :float_div 5.0 0.0 :float_quot 5.0 0.0 :float_mod | float: 1.0 1.0 1.0
0.0009 0.001 :float_mult 0.001 0.001 :float_mult 5000.0 5000.0 :float_mult | float: 0.0 1.0E-6 1000000.0
1.0 2.0 :float_lt 2.0 1.0 :float_lte 2.0 1.0 :float_gt 2.0 2.0 :float_gte | boolean: true false true true
1.0 2.0 :float_min 1.0 2.0 :float_max 1.5 :float_inc 1.5 :float_dec | float: 1.0 2.0 2.5 0.5
0.0 :float_sin 0.0 :float_cos 0.0 :float_tan | float: 0.0 1.0 0.0
3 :float_from_integer true :float_from_boolean \a :float_from_char | float: 3.0 1.0 97.0
"0.1" :float_from_string "x" :float_from_string | float: 0.10000000149011612; string: "x"
true false :boolean_and true false :boolean_or true :boolean_not true true :boolean_xor | boolean: false true false false
false true :boolean_invert_first_then_and false true :boolean_invert_second_then_and | boolean: true false
0 :boolean_from_integer 0.5 :boolean_from_float | boolean: false true
\q :char_is_letter \_ :char_is_letter \u00e9 :char_is_letter | boolean: true true false
\7 :char_is_digit \u0663 :char_is_digit \tab :char_is_whitespace | boolean: true false true
225 :char_from_integer -31.5 :char_from_float | char: \a \a
0.123456789012345 :float_print :print_newline 1.5E-5 :float_print | printed: "0.123456789012345\n1.5E-5"
:exec_print 0.123456789012345 :exec_print (:integer_add "a" \b ([1 2])) | printed: "0.123456789012345(:integer_add \"a\" \\b ([1 2]))"
:exec_print (:in1 :in12) | printed: "(:in1 :in12)"
-3 :integer_print true :boolean_print \c :char_print "d" :string_print | printed: "-3truecd"
[1] :vector_integer_print [0.5] :vector_float_print [true] :vector_boolean_print ["a"] :vector_string_print | printed: "[1][0.5][true][\"a\"]"
"<600*a>" :string_dup :string_print :string_print :print_newline | printed: "<1200*a>\n"
[] | vector_integer: []; vector_float: []; vector_boolean: []; vector_string: []
"""

_STRINGS = r"""
"ab" "cd" :string_concat \e :string_conj_char :string_reverse | string: "edcba"
"abc" :string_rest "abc" :string_butlast "abc" 2 :string_take "abc" 2 :string_drop "abc" -1 :string_drop | string: "bc" "ab" "ab" "c" "abc"
"abcde" 1 3 :string_substr "abcde" 3 1 :string_substr | string: "bc" ""
"abc" :string_first "abc" :string_last "abc" -2 :string_nth | char: \a \c \b
"" :string_first :string_last 1 :string_nth \a :string_set_char | string: ""; integer: 1; char: \a
"abc" :string_length "" :string_empty_string | integer: 3; boolean: true
"b" "abc" :string_contains "abc" "b" :string_contains "abc" \b :string_contains_char | boolean: true false true
"abcb" \b :string_indexof_char "abcb" \b :string_occurencesof_char | integer: 1 2
"abc" \z :string_indexof_char | string: "abc"; char: \z
"abc" \z 4 :string_set_char "abab" \a :string_remove_char | string: "azc" "bb"
"abab" \a \z :string_replace_char "abab" \a \z :string_replace_first_char | string: "zbzb" "zbab"
"abab" "ab" "$1" :string_replace "abab" "b" "" :string_replace_first | string: "$1$1" "aab"
"ab" "" "-" :string_replace "ab" "" "-" :string_replace_first "" "" "-" :string_replace | string: "-a-b-" "-ab" "-"
-3 :string_from_integer 0.5 :string_from_float true :string_from_boolean \c :string_from_char | string: "-3" "0.5" "true" "c"
" a bc\nd " :string_split " " :string_split | string: "d" "bc" "a" ""
"ab" :string_parse_to_chars "" :string_parse_to_chars | string: "b" "a" ""
"ab" :char_all_from_string | char: \b \a
"ab" :string_iterate :integer_from_char "" :string_iterate 7 | integer: 97 98
"""

_CONTROL = r"""
true :exec_if 1 2 false :exec_if 3 4 true :exec_when 5 false :exec_when 6 | integer: 1 4 5
false true true :exec_while 1 :exec_while 2 | integer: 1 1
false true :exec_do_while 1 | integer: 1 1
3 1 :exec_do_range () 2 :exec_do_count () 2 :exec_do_times 7 | integer: 3 2 1 0 1 7 7
0 :exec_do_count 5 -1 :exec_do_times 6 | integer: 0 5 -1 6
:exec_k 1 2 :exec_s 3 4 5 | integer: 1 3 5 4 5
false true :exec_y (1 :exec_if () :exec_pop) | integer: 1 1
:exec_dup 1 :exec_pop 2 :exec_swap 3 4 :exec_rot 5 6 7 :exec_flush 8 | integer: 1 1 4 3 7 5 6
3 :exec_dup_times 1 2 :exec_dup_items 4 5 | integer: 1 1 1 4 5 4 5
1 :exec_yank 4 5 1 :exec_yank_dup 6 7 | integer: 5 4 7 6 7
9 :exec_shove 4 5 6 | integer: 5 4 6
0 :exec_deep_dup 4 5 | integer: 5 4 5
1 :exec_deep_dup 4 5 6 7 8 | integer: 7 4 5 6 7 8
:exec_eq (1 "a") (1 "a") :exec_stack_depth :exec_empty | boolean: true true; integer: 1
:code_stack_depth :code_empty :code_append :code_dup :code_eq :code_flush :code_pop :code_print :code_rot :code_swap | integer: 0; boolean: true
1 :code_dup_times :code_shove :code_yank :code_yank_dup :code_deep_dup :code_dup_items 2 | integer: 2
1 2 :integer_swap 3 :integer_rot :integer_dup 9 :integer_pop :integer_stack_depth | integer: 1 3 2 2 4
4 5 6 2 :integer_yank 1 :integer_yank_dup 0 :integer_deep_dup | integer: 5 6 4 6 5
4 5 6 9 :integer_shove 2 :integer_dup_items 2 :integer_dup_times | integer: 4 6 5 6 5 5
1 2 :integer_flush :integer_empty 3 3 :integer_eq | boolean: true true
true false :boolean_swap false :boolean_rot :boolean_dup true :boolean_pop :boolean_stack_depth | boolean: true false false false; integer: 4
true false false 2 :boolean_yank 1 :boolean_yank_dup 2 :boolean_deep_dup | boolean: false false true false true
false false true 9 :boolean_shove 2 :boolean_dup_items 2 :boolean_dup_times | boolean: false true false true false false
false :boolean_flush :boolean_empty false :boolean_eq | boolean: false
"""

_LIMITS = r"""
"<600*a>" "<600*b>" :string_concat \c :string_conj_char | string: "<600*a><400*b>"
"<600*a>" "a" "bc" :string_replace "<600*a>" "a" "<600*b>" :string_replace_first | string: "<500*bc>" "<600*b><400*a>"
[<600 1>] [<600 2>] :vector_integer_concat 3 :vector_integer_conj | vector_integer: [<600 2> <400 1>]
\a 500 :char_dup_times \b :char_dup 0 :char_yank_dup 0 :char_deep_dup 5 :char_dup_items | char: <100 \a>
\a 100 :char_dup_times "b" :string_first "" :string_first 98 :char_from_integer | char: <100 \a>; string: ""
7 500 :integer_dup_times | integer: <99 7>
\a 98 :char_dup_times \b 5 :char_dup_items | char: <98 \a> \b \b
\a 98 :char_dup_times "xyz" :char_all_from_string | char: <98 \a> \y \x
"a" 98 :string_dup_times "xyz" :string_parse_to_chars | string: <98 "a"> "y" "x"
"a" 98 :string_dup_times " x yy  z" :string_split | string: <98 "a"> "yy" "x"
\a 100 :char_dup_times "xy" :string_iterate 1 | char: <100 \a>; integer: 1 1
:exec_dup (1 <98 ()>) :exec_dup (2 <99 ()>) | integer: 1 1 2
2 :exec_do_times (1 <93 ()>) 2 :exec_do_times (2 <94 ()>) | integer: 1 1
true :exec_if 1 2 <99 ()> | integer: 1
true :exec_if 1 2 <100 ()> 3 | integer: 3
:exec_swap 1 2 <98 ()> 3 | integer: 2 3
:exec_rot 1 2 3 <97 ()> 4 | integer: 3 1 4
:exec_s 1 2 3 <97 ()> 4 | integer: 1 3 4
5 :exec_dup_times 1 <99 ()> 2 | integer: 2
1 3 :exec_do_range 7 <99 ()> | integer: 1 2 3 7
"""

_EVERY_STACK = r"""
{a} {b} :{T}_swap {c} :{T}_rot :{T}_dup {a} :{T}_pop :{T}_stack_depth | {T}: {a} {c} {b} {b}; integer: 4
{a} {b} {c} 2 :{T}_yank 1 :{T}_yank_dup 0 :{T}_deep_dup | {T}: {b} {c} {a} {c} {b}
{a} {b} {c} 9 :{T}_shove 2 :{T}_dup_items 2 :{T}_dup_times | {T}: {a} {c} {b} {c} {b} {b}
{a} {b} :{T}_flush :{T}_empty {a} {a} :{T}_eq {a} {b} :{T}_eq | boolean: true true false
"""

_EVERY_VECTOR = r"""
[{a}] [{b} {b}] :{T}_concat {a} :{T}_conj :{T}_reverse | {T}: [{a} {a} {b} {b}]
[{a} {b}] :{T}_rest [{a} {b}] :{T}_butlast [{a} {b}] 1 :{T}_take [{a} {b} {a}] 1 9 :{T}_subvec | {T}: [{b}] [{a}] [{a}] [{b} {a}]
[{a} {b}] :{T}_first [{a} {b}] :{T}_last [{a} {b}] 3 :{T}_nth [{a} {b}] :{T}_pushall | {E}: {a} {b} {b} {b} {a}
[{a} {b}] :{T}_length [{a}] {b} :{T}_indexof [{b} {a} {b}] {b} :{T}_occurrencesof | integer: 2 -1 2
[{a}] :{T}_emptyvector [{a} {b}] {b} :{T}_contains | boolean: false true
[{a} {a}] {a} {b} :{T}_replace [{a} {a}] {a} {b} :{T}_replacefirst [{a} {b} {a}] {a} :{T}_remove | {T}: [{b} {b}] [{b} {a}] [{b}]
[{a} {a}] {b} 3 :{T}_set | {T}: [{a} {b}]
[{a} {b}] :{T}_iterate :{E}_dup | {E}: {a} {a} {b} {b}
"""

_ELEMENTS = {
    "integer": ("5", "6"),
    "float": ("0.5", "1.5"),
    "boolean": ("true", "false"),
    "string": ('"a"', '"b"'),
}
_ITEMS = {
    "float": ("0.5", "1.5", "2.5"),
    "char": (r"\a", r"\b", r"\c"),
    "string": ('"a"', '"b"', '"c"'),
} | {f"vector_{name}": (f"[{a}]", f"[{b}]", f"[{a} {b}]") for name, (a, b) in _ELEMENTS.items()}


def written_out(text):
    def copies(match):
        return match[2].strip("*").join([match[3]] * int(match[1]))

    return re.sub(r"<(\d+)([ *])([^>]+)>", copies, text)


_TABLES = [
    *(_SCALARS, _STRINGS, _CONTROL, _LIMITS),
    *(_EVERY_STACK.format(T=name, a=a, b=b, c=c) for name, (a, b, c) in _ITEMS.items()),
    *(_EVERY_VECTOR.format(T=f"vector_{e}", E=e, a=a, b=b) for e, (a, b) in _ELEMENTS.items()),
]
ROWS = [line.split(" | ") for table in _TABLES for line in table.strip().splitlines()]
