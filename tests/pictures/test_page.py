"""The page that steps through a run, in a real browser."""

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

import push
from push.language.display import item_text

SUM_OF_EVENS = (
    "(0 in1 exec_do*vector_integer (integer_dup 2 integer_mod 0 integer_eq"
    " exec_if (integer_add) (integer_pop)) integer_dup print_integer)"
)


def press(page, *keys):
    ActionChains(page).send_keys(*keys).perform()


def text_of(page, name):
    return page.find_element("id", name).text


def texts(page, selector):
    script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"
    return page.execute_script(script, selector)


def stack(page, name):
    return texts(page, f'#stacks ol[aria-label="{name}"] li:not(.aside)')


def test_each_step_shows_what_a_run_of_that_many_steps_leaves(visit):
    inputs = [[1, 2, 4]]
    page = visit(push.to_html(SUM_OF_EVENS, inputs))
    total = push.run(SUM_OF_EVENS, inputs).steps
    forwards = [(step, Keys.RIGHT) for step in range(total)]
    for step, key in forwards + [(step, Keys.LEFT) for step in range(total, total - 5, -1)]:
        state = push.run(SUM_OF_EVENS, inputs, step_limit=step)
        assert text_of(page, "step") == f"Step {step} of {total}."
        for name in ("integer", "boolean", "vector_integer"):
            wanted = [item_text(item, name, "clojush") for item in reversed(state.stacks[name])]
            assert stack(page, name) == wanted
        press(page, key)
    press(page, Keys.END)
    assert stack(page, "printed") == ["6"]
    assert text_of(page, "message").endswith("The program has ended.")


def test_the_code_that_runs_next_is_marked_even_inside_a_loop(visit):
    page = visit(push.to_html(SUM_OF_EVENS, [[1, 2]]))
    marked = []
    for _ in range(push.run(SUM_OF_EVENS, [[1, 2]]).steps):
        if pieces := texts(page, "#code .next"):
            marked.append(push.parse(" ".join(pieces), "clojush"))
            assert texts(page, "#waiting .next")[0][:20] == str(marked[-1])[:20]
        press(page, Keys.RIGHT)
    assert marked.count(push.parse("integer_mod")) == 2
    assert marked.count(push.parse("integer_add")) == 1


def test_the_keyboard_reaches_every_control(visit):
    page = visit(push.to_html(f"({'1 ' * 30})"))
    for keys, step in [
        ([Keys.LEFT], 0),
        ([Keys.PAGE_DOWN, Keys.PAGE_DOWN, Keys.PAGE_UP], 10),
        ([Keys.END, Keys.RIGHT], 31),
        ([Keys.TAB, Keys.ENTER], 0),
        ([Keys.TAB, Keys.TAB, Keys.SPACE, Keys.ENTER], 2),
        ([Keys.TAB, Keys.TAB, Keys.TAB, Keys.RIGHT], 3),  # The slider must not move it twice.
        ([Keys.UP], 4),
        ([Keys.HOME], 0),
    ]:
        press(page, *keys)
        assert text_of(page, "step") == f"Step {step} of 31."
    assert page.switch_to.active_element.get_attribute("id") == "slider"
    press(page, Keys.END, Keys.LEFT, Keys.SPACE)
    WebDriverWait(page, 30).until(lambda _: text_of(page, "step") == "Step 31 of 31.")
    assert text_of(page, "play") == "Play"


def test_buttons_step_and_new_items_are_marked(visit):
    page = visit(push.to_html("(7 2 3 +)"))
    page.find_element("id", "end").click()
    assert stack(page, "integer") == ["5", "7"]
    assert texts(page, "li.new") == ["5"]
    page.find_element("id", "back").click()
    assert stack(page, "integer") == ["3", "2", "7"]
    assert texts(page, "#code .next") == ["+"]


@pytest.mark.parametrize("text", ["</script><img src=x>", "<!--<script>", "{{ 7 }}&lt;"])
def test_strings_stay_text(visit, text):
    page = visit(push.to_html(f'("{text}" in1 print_string)', [text]))
    press(page, Keys.END)
    assert stack(page, "string") == [f'"{text}"']
    assert stack(page, "printed") == [text]
    assert text in text_of(page, "code")
    assert not page.find_elements("tag name", "img")


def test_a_long_run_says_where_it_is_cut_and_still_shows_its_end(visit):
    endless = "(0 exec_y (1 integer_add integer_dup))"
    text = push.to_html(endless, steps=50, step_limit=5000)
    assert len(text) < 20_000
    page = visit(text)
    assert "cut after step 50," in " ".join(texts(page, ".note"))
    press(page, Keys.END)
    integers = push.run(endless, step_limit=5000).stacks["integer"]
    assert stack(page, "integer") == [str(number) for number in integers[:-9:-1]]
    assert f"{len(integers) - 8:,} more" in texts(page, "li.aside")
    assert "step limit" in text_of(page, "message")
    press(page, Keys.LEFT)
    assert text_of(page, "step") == "Step 50 of 5,000."


def test_a_huge_program_says_where_it_is_cut():
    text = push.to_html(f"({'(1 pop) ' * 30_000})", push_code=False)
    assert "the first 2,000 of 90,001 points" in text
    assert len(text) < 300_000


def test_names_and_registers_are_shown(visit):
    page = visit(push.to_html("( 5 X INTEGER.DEFINE )"))
    press(page, Keys.END)
    assert stack(page, "bound names") == ["X = 5"]
    page = visit(push.to_html("(5 output_integer1)"))
    press(page, Keys.END)
    assert stack(page, "output_integer1") == ["5"]


def test_labels_fit_their_boxes(visit):
    page = visit(push.parse('(in1 (exec_do*vector_integer "WWWW  WWWW" 1.5) ())').to_svg())
    spare = page.execute_script(
        "return [...document.querySelectorAll('g')]"
        ".map((g) => g.firstChild.getBBox().width - g.lastChild.getBBox().width)"
    )
    assert len(spare) == 7
    assert min(spare) > 4
