"use strict";
for (const button of document.querySelectorAll("article > button")) {
  button.hidden = false;
  button.onclick = () => {
    button.parentNode.classList.add("alone");
    print();
  };
}
onafterprint = () => document.querySelector(".alone")?.classList.remove("alone");
