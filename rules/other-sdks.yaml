# LLM libraries in languages whose calls ctxlint does not analyse, so that a project can be told.
#
# manifests   The names of the files that list dependencies.
# dependency  A regular expression for one dependency in such a file. Group 1 is its name.
# packages    The names of LLM libraries. Here and in `manifests`, `*` stands for any text.

- language: TypeScript or JavaScript
  manifests: [package.json]
  dependency: '"([^"]+)"\s*:\s*"(?:[~^>=]*\d|\*|latest|catalog:|npm:)'
  packages: ["@anthropic-ai/*sdk", openai, "@openai/agents", ai, "@ai-sdk/*", langchain,
             "@langchain/*", "@google/genai", "@google/generative-ai", llamaindex, "@mastra/core",
             "@aws-sdk/client-bedrock-runtime", "@mistralai/mistralai", "@openrouter/*", groq-sdk]
- language: Go
  manifests: [go.mod]
  dependency: '(?m)(\S+) v\S+$'  # An indirect one is followed by a comment.
  packages: ["*/anthropic-sdk-go", "*/openai-go*", "*/go-openai", "*/langchaingo",
             google.golang.org/genai, "*/bedrockruntime"]
- language: Rust
  manifests: [Cargo.toml]
  dependency: '(?m)^([\w-]+)[ .=]'
  packages: [async-openai, rig-core, genai, "anthropic*", "openai*", aws-sdk-bedrockruntime]
- language: Java or Kotlin
  manifests: [pom.xml, build.gradle, build.gradle.kts, libs.versions.toml]
  dependency: '[>"'']([\w.]+)[<:]'
  packages: [com.anthropic, com.openai, dev.langchain4j, org.springframework.ai, com.google.genai]
- language: Ruby
  manifests: [Gemfile, "*.gemspec"]
  dependency: '(?m)^[^#\n]*(?:gem|_dependency)[ (]+["'']([\w-]+)'
  packages: [anthropic, openai, ruby-openai, ruby_llm, langchainrb]
- language: C#
  manifests: ["*.csproj", Directory.Packages.props]
  dependency: 'Include="([\w.]+)"'
  packages: ["Anthropic*", OpenAI, Azure.AI.OpenAI, Microsoft.SemanticKernel, Microsoft.Extensions.AI]
- language: PHP
  manifests: [composer.json]
  dependency: '"([\w-]+/[\w-]+)"\s*:'
  packages: [anthropic-ai/sdk, "openai-php/*", prism-php/prism]
