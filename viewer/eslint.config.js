import js from "@eslint/js";
import hooks from "eslint-plugin-react-hooks";
import typescript from "typescript-eslint";

const markup = "Text from a capture must stay text.";

export default typescript.config(js.configs.recommended, typescript.configs.strict, {
  plugins: { "react-hooks": hooks },
  rules: {
    eqeqeq: "error",
    "react-hooks/rules-of-hooks": "error",
    "react-hooks/exhaustive-deps": ["error", { additionalHooks: "^useLoad$" }],
    "no-restricted-syntax": [
      "error",
      { selector: "JSXAttribute[name.name='dangerouslySetInnerHTML']", message: markup },
      {
        selector: "Identifier[name=/^(innerHTML|outerHTML|insertAdjacentHTML)$/]",
        message: markup,
      },
      {
        selector: "MemberExpression[property.name=/^(skip|fixme|only)$/]",
        message: "Every test of the viewer runs, on every runtime.",
      },
    ],
  },
});
