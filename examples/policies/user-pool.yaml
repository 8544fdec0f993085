AWSTemplateFormatVersion: "2010-09-09"
Parameters:
  Length:
    Type: Number
    Default: 10
Resources:
  Customers:
    Type: AWS::Cognito::UserPool
    Properties:
      Policies:
        PasswordPolicy:
          MinimumLength: !Ref Length
          RequireLowercase: true
          RequireUppercase: true
          RequireNumbers: true
          RequireSymbols: false
