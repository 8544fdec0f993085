"use strict";

function show(section) {
  section.hidden = false;
  section.focus({ preventScroll: true });
  section.scrollIntoView();
}

function setUpQuestion(question) {
  const step = question.closest(".step");
  const reveal = step.querySelector(".reveal");
  const verdict = reveal.querySelector(".verdict");
  const onward = reveal.querySelector(".onward");
  question.addEventListener("click", ({ target }) => {
    const chosen = target.closest("button");
    if (!chosen || question.disabled) return;
    const right = question.querySelector(`[value="${question.dataset.answer}"]`);
    chosen.className = "wrong";
    right.className = "right";
    question.disabled = true;
    verdict.classList.add(chosen === right ? "good" : "bad");
    verdict.firstElementChild.textContent = chosen === right ? "RIGHT" : "NOT QUITE. IT IS";
    show(reveal);
  });
  onward.addEventListener("click", () => {
    onward.hidden = true;
    show(step.nextElementSibling);
  });
}

function answerByLetter(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input")) return;
  const choices = document.querySelectorAll(".step:not([hidden]) .question:enabled button");
  [...choices].find((choice) => choice.value === event.key.toLowerCase())?.click();
}

function setUpTool(tool) {
  const result = tool.querySelector(".result");
  const spoken = tool.querySelector(".spoken");
  const inputs = [...tool.querySelectorAll("input")];
  let busy = false;
  let stale = false;

  async function draw() {
    const given = inputs.filter((input) => input.type !== "checkbox" || input.checked);
    const body = new URLSearchParams(given.map((input) => [input.name, input.value]));
    try {
      const reply = await fetch(`/tools/${tool.dataset.tool}`, { method: "POST", body });
      // The server escapes whatever was typed.
      result[reply.ok ? "innerHTML" : "textContent"] = await reply.text();
    } catch {
      result.textContent = "The server has stopped. Run keyaudit learn --serve again.";
    }
    if (spoken) spoken.textContent = result.querySelector(".verdict strong")?.textContent ?? "";
  }

  // One request at a time, so that a slow reply never replaces a newer one.
  async function update() {
    for (const output of tool.querySelectorAll("output")) {
      output.value = document.getElementById(output.htmlFor).value + output.dataset.unit;
    }
    stale = true;
    if (busy) return;
    busy = true;
    while (stale) {
      stale = false;
      await draw();
    }
    busy = false;
  }

  tool.querySelector("[name=hide]")?.addEventListener("input", ({ target }) => {
    tool.querySelector("[name=text]").type = target.checked ? "password" : "text";
  });
  tool.querySelector("button")?.addEventListener("click", update);
  tool.addEventListener("input", update);
  if (inputs.length) update();
}

document.querySelectorAll(".question").forEach(setUpQuestion);
document.querySelectorAll(".tool").forEach(setUpTool);
document.addEventListener("keydown", answerByLetter);
